/* Methods written in C, for Rust to send to. */

#include "support.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

typedef struct {
    int16_t low, high;
    float gain[6];
} Unshared;

static id same(id self, SEL cmd, id object) { return objc_retain(object); }
static id own_class(id self, SEL cmd) { return (id)object_getClass(self); }
static int32_t seventy(id self, SEL cmd) { return 70; }
static int64_t twice(id self, SEL cmd, int64_t x) { return 2 * x; }
static void bump(id self, SEL cmd, int32_t *x) { ++*x; }
static void *address(id self, SEL cmd, void *pointer) { return pointer; }
static void relay(id self, SEL cmd, SEL selector) { SEND(void, SEL)(self, selector); }

static Unshared widen(id self, SEL cmd, Unshared range) {
    return (Unshared){range.low - 1, range.high + 1, {[5] = 2 * range.gain[5]}};
}

void add_plugin_methods(Class cls) {
    CHECK(class_addMethod(cls, SELECTOR(same:), (IMP)same, "@@:@"));
    CHECK(class_addMethod(cls, SELECTOR(ownClass), (IMP)own_class, "@@:"));
    CHECK(class_addMethod(cls, SELECTOR(seventy), (IMP)seventy, "i16@0:8"));
    CHECK(class_addMethod(cls, SELECTOR(twice:), (IMP)twice, "q@:q"));
    CHECK(class_addMethod(cls, SELECTOR(bump:), (IMP)bump, "v@:^i"));
    CHECK(class_addMethod(cls, SELECTOR(address:), (IMP)address, "^v@:^v"));
    CHECK(class_addMethod(cls, SELECTOR(relay:), (IMP)relay, "v@::"));
    CHECK(
        class_addMethod(cls, SELECTOR(widen:), (IMP)widen, "{Unshared=ss[6f]}@:{Unshared=ss[6f]}"));
}

void send_widen(id receiver) {
    Unshared (*send)(id, SEL, Unshared) =
        (Unshared(*)(id, SEL, Unshared))opaque(objc_msgSend_stret);
    Unshared range = send(receiver, SELECTOR(widen:), (Unshared){3, 4, {[5] = 1.5}});
    CHECK(range.low == 2 && range.high == 5 && range.gain[5] == 3);
}
