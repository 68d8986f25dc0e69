// The row in which C sends to a class that is declared in Rust, in the peers' own loop.

#define OBJRT_OBJC_NAMES
#include <objrt.h>

#include "harness.h"

void register_subjects(void);

typedef u64 (*Send)(id, SEL, u64);
static SEL step;

WORKLOAD(send_step, id, Send send = (Send)objc_msgSend; x = send(it, step, x))

int main(void) {
    register_subjects();
    step = sel_registerName("step:");
    row("C caller", send_step, class_createInstance(objc_getClass("Counter"), 0));
    return 0;
}
