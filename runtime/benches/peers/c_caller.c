// The rows that cross the C interface, in the peers' own loop. The classes that are declared in
// Rust are in subjects/src/for_c.rs.

#define OBJRT_OBJC_NAMES
#include <objrt.h>
#include <stdlib.h>

#include "harness.h"

void register_subjects(void);
u64 step_from_rust(id receiver, u64 x);

typedef struct { u64 words[32]; } Block;

static SEL step, eight, skip, fold, same;

// GCC warns of a call through the cast itself.
#define SEND(Result, ...) \
    ({ Result (*send)(id, SEL, __VA_ARGS__) = (void *)objc_msgSend; send; })

WORKLOAD(send_step, id, x = SEND(u64, u64)(it, step, x))
WORKLOAD(send_eight, id,
         x = SEND(u64, u64, u64, u64, u64, u64, u64, u64, u64)(it, eight, x, 1, 2, 3, 4, 5, 6, 7))
WORKLOAD(send_text, id, x += *SEND(const char *, const char *)(it, skip, " some text"))
WORKLOAD(send_block, id, static Block block; block.words[0] = x;
         x = SEND(u64, Block)(it, fold, block))
WORKLOAD(send_object, id, objc_release(SEND(id, id)(it, same, it)))
WORKLOAD(send_super, struct objc_super *,
         u64 (*send)(struct objc_super *, SEL, u64) = (void *)objc_msgSendSuper;
         x = send(it, step, x))
WORKLOAD(look_up, id, x = ((u64(*)(id, SEL, u64))objc_msg_lookup(it, step))(it, step, x))
WORKLOAD(from_rust, id, x = step_from_rust(it, x))
WORKLOAD(allocate, Class, objc_release(class_createInstance(it, 0)))
WORKLOAD(retain, id, objc_release(objc_retain(it)))
WORKLOAD(responds, id, x += class_respondsToSelector(object_getClass(it), step))
WORKLOAD(selector_by_name, const char *, x += sel_registerName(it) != 0)
WORKLOAD(class_by_name, const char *, x += objc_getClass(it) != 0)
WORKLOAD(selector_name, SEL, x += *sel_getName(it))

static u64 increment(id self, SEL selector, u64 x) { return x + 1; }

static id make(const char *name) { return class_createInstance(objc_getClass(name), 0); }

// An instance of a class that is `depth` below `Counter`, and has `step:` and more in C if
// `methods` is not 0.
static id descendant(int depth, int methods) {
    static int built;
    char name[32];
    Class class = objc_getClass("Counter");
    while (depth--) {
        snprintf(name, sizeof name, "Built%d", built++);
        objc_registerClassPair(class = objc_allocateClassPair(class, name, 0));
    }
    id object = class_createInstance(class, 0);
    // Each is sent once, so that the cache is full too.
    while (methods--) {
        snprintf(name, sizeof name, methods ? "m%d:" : "step:", methods);
        class_addMethod(class, sel_registerName(name), (IMP)increment, "Q@:Q");
        SEND(u64, u64)(object, sel_registerName(name), 0);
    }
    return object;
}

// What callgrind counts. See rows/instructions.rs.
__attribute__((noipa)) void counted(Run run, void *subject, u64 rounds) {
    run(subject, rounds);
    sink = 0;
}

// Takes a filter, and to count in place of timing, a number of rounds.
int main(int argc, char **argv) {
    if (argc > 1) filter = argv[1];
    register_subjects();
    step = sel_registerName("step:");
    eight = sel_registerName("eight:b:c:d:e:f:g:h:");
    skip = sel_registerName("skip:");
    fold = sel_registerName("fold:");
    same = sel_registerName("same:");
    id counter = make("Counter"), courier = make("Courier"), hooked = make("Hooked");

    const struct { const char *name; const Run *workload; void *subject; } rows[] = {
        {"C caller", send_step, counter},
        {"C caller, eight integers", send_eight, courier},
        {"C caller, a string in and out", send_text, courier},
        {"C caller, a 256-byte struct", send_block, courier},
        {"C caller, an object result, released", send_object, courier},
        {"C caller, 1 deep", send_step, descendant(1, 0)},
        {"C caller, 100 deep", send_step, descendant(100, 0)},
        {"C caller, 10 methods", send_step, descendant(1, 10)},
        {"C caller, 5000 methods", send_step, descendant(1, 5000)},
        {"C caller, super", send_super, &(struct objc_super){make("Heir"), object_getClass(counter)}},
        {"C caller, objc_msg_lookup", look_up, counter},
        {"C caller, one hook", send_step, hooked},
        {"C caller, one hook, through super", send_super,
         &(struct objc_super){make("HookedHeir"), object_getClass(hooked)}},
        {"C caller, an imp!", send_step, make("Stateless")},
        {"C caller, an imp! that captures", send_step, make("Capturing")},
        {"C caller, forwarding target", send_step, make("Redirector")},
        {"C caller, forward_invocation, declared", send_step, make("DeclaringForwarder")},
        {"C caller, forward_invocation, by signature", send_step, make("DescribingForwarder")},
        {"C caller, through Rust to a method in C", from_rust, descendant(1, 1)},
        {"C caller, allocate and release", allocate, object_getClass(counter)},
        {"C caller, retain and release", retain, counter},
        {"C caller, responds", responds, counter},
        {"C caller, selector by name, 32 bytes", selector_by_name, "aSelectorThatIsThirtyTwoByteLong"},
        {"C caller, class by name", class_by_name, "Counter"},
        {"C caller, a selector's name", selector_name, step},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (argc <= 2) {
            row(rows[i].name, rows[i].workload, rows[i].subject);
        } else if (strstr(rows[i].name, filter)) {
            rows[i].workload[0](rows[i].subject, 2);
            counted(rows[i].workload[0], rows[i].subject, atoi(argv[2]));
            puts(rows[i].name);
        }
    }
    return 0;
}
