/* Uses the Rust classes in src/lib.rs, and subclasses one of them. */

#define OBJRT_OBJC_NAMES
#include <objrt.h>

#include <inttypes.h>
#include <stdio.h>

void bank_register_classes(void);

typedef struct {
    int64_t each, left_over;
} Split;

/* objc_msgSend, cast to the type of each method that is sent. */
typedef int64_t (*SendAmount)(id, SEL, int64_t);
typedef Split (*SendSplit)(id, SEL, int64_t);
typedef id (*SendObject)(id, SEL, id);

static int64_t one_percent(id self, SEL cmd, int64_t cents) {
    (void)self, (void)cmd;
    return cents / 100;
}

int main(void) {
    SendAmount send_amount = (SendAmount)objc_msgSend;
    SendSplit send_split = (SendSplit)objc_msgSend;
    SendObject send_object = (SendObject)objc_msgSend;
    SEL deposit = sel_registerName("deposit:");
    bank_register_classes();

    id account = class_createInstance(objc_getClass("Account"), 0);
    printf("balance: %" PRId64 "\n", send_amount(account, deposit, 1000));
    Split split = send_split(account, sel_registerName("split:"), 3);
    printf("split three ways: %" PRId64 " each, %" PRId64 " left over\n", split.each,
           split.left_over);

    /* Rust's `self.fee(cents)` is a message, so it reaches this override. */
    Class costly = objc_allocateClassPair(objc_getClass("Account"), "CostlyAccount", 0);
    class_addMethod(costly, sel_registerName("fee:"), (IMP)one_percent, "q@:q");
    objc_registerClassPair(costly);
    id other = class_createInstance(costly, 0);
    printf("balance after a fee: %" PRId64 "\n", send_amount(other, deposit, 1000));

    id teller = send_object((id)objc_getClass("Teller"), sel_registerName("tellerFor:"), account);
    printf("balance through a teller: %" PRId64 "\n", send_amount(teller, deposit, 500));
    printf("balance of nil: %" PRId64 "\n", send_amount(nil, deposit, 500));

    if (!class_addMethod(costly, deposit, (IMP)one_percent, "d@:d")) {
        printf("refused: %s\n", objrt_lastError());
    }

    objc_release(teller);
    objc_release(other);
    objc_release(account);
}
