/* `dealloc`, written in C. */

#include "support.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

/* Adds to what the test has seen happen. The test binary defines it. */
void note_event(const char *event);

static void send_super(id self, const char *class_name, SEL cmd) {
    struct objc_super to = {self, class_getSuperclass(objc_getClass(class_name))};
    ((void (*)(struct objc_super *, SEL))opaque(objc_msgSendSuper))(&to, cmd);
}

#define DEALLOC(name)                        \
    static void name(id self, SEL cmd) {     \
        note_event(#name);                   \
        objc_release(objc_retain(self));     \
        send_super(self, #name, cmd);        \
        note_event(#name " ends");           \
    }

DEALLOC(Handle)
DEALLOC(FileHandle)
DEALLOC(Foundation)
DEALLOC(Attic)
DEALLOC(Envoy)

void add_dealloc(Class cls) {
    const struct { const char *name; void (*imp)(id, SEL); } all[] = {
        {"Handle", Handle}, {"FileHandle", FileHandle}, {"Foundation", Foundation},
        {"Attic", Attic},   {"Envoy", Envoy},
    };
    for (size_t index = 0; index < sizeof all / sizeof *all; index++) {
        if (strcmp(all[index].name, class_getName(cls)) != 0) continue;
        CHECK(class_addMethod(cls, SELECTOR(dealloc), (IMP)all[index].imp, "v@:"));
    }
}

void release_in_c(const char *class_name) {
    id object = objc_retain(new_object(class_name));
    objc_release(object);
    note_event("last release");
    objc_release(object);
}

static IMP inherited;

static void call_inherited(id self, SEL cmd) {
    note_event("wrapper");
    ((void (*)(id, SEL))inherited)(self, cmd);
}

void wrap_dealloc(Class cls) {
    Method method = class_getInstanceMethod(cls, SELECTOR(dealloc));
    inherited = method_getImplementation(method);
    class_replaceMethod(cls, SELECTOR(dealloc), (IMP)call_inherited, method_getTypeEncoding(method));
}

static void skip_super(id self, SEL cmd) { note_event("no super"); }

void add_dealloc_without_super(Class cls) {
    CHECK(class_addMethod(cls, SELECTOR(dealloc), (IMP)skip_super, "v@:"));
}

enum { LENGTH = 10000 };
static id links[LENGTH];
static int released;

static void release_next(id self, SEL cmd) {
    CHECK(self == links[released]);
    if (++released < LENGTH) objc_release(links[released]);
    send_super(self, "Chained", cmd);
}

void a_long_chain_of_deallocs_fits_the_stack(void) {
    Class cls = new_class("Object", "Chained");
    CHECK(class_addMethod(cls, SELECTOR(dealloc), (IMP)release_next, "v@:"));
    for (int index = 0; index < LENGTH; index++) links[index] = new_object("Chained");
    objc_release(links[0]);
    CHECK(released == LENGTH);
}

void a_dealloc_with_a_result_is_refused(void) {
    Class cls = new_class("Object", "Talkative");
    CHECK_REFUSED(class_addMethod(cls, SELECTOR(dealloc), (IMP)skip_super, "i@:"), "signature");
}
