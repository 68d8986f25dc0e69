/* Null arguments and results. */

#include "support.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static SEL same_selector(id self, SEL cmd, SEL selector) { return selector; }
static Class same_class(id self, SEL cmd, Class cls) { return cls; }
static id same_object(id self, SEL cmd, id object) { return objc_retain(object); }
static int32_t read_or_seven(id self, SEL cmd, const int32_t *x) { return x ? *x : 7; }

void add_echoes(Class cls) {
    CHECK(class_addMethod(cls, SELECTOR(selector:), (IMP)same_selector, ":@::"));
    CHECK(class_addMethod(cls, SELECTOR(class:), (IMP)same_class, "#@:#"));
    CHECK(class_addMethod(cls, SELECTOR(object:), (IMP)same_object, "@@:@"));
    CHECK(class_addMethod(cls, SELECTOR(read:), (IMP)read_or_seven, "i@:r^i"));
}

/* Sends a message with one pointer, and gives the pointer that comes back, twice and to `super`. */
static void check_echo(id receiver, SEL selector, void *value) {
    struct objc_super to = {receiver, object_getClass(receiver)};
    for (int round = 0; round < 2; round++) {
        CHECK(SEND(void *, SEL, void *)(receiver, selector, value) == value);
        void *(*send_super)(struct objc_super *, SEL, void *) =
            (void *(*)(struct objc_super *, SEL, void *))opaque(objc_msgSendSuper);
        CHECK(send_super(&to, selector, value) == value);
    }
}

void check_echoes(id receiver) {
    /* A class needs no release when it comes back as an object. */
    Class root = objc_getClass("Object");
    check_echo(receiver, SELECTOR(selector:), NULL);
    check_echo(receiver, SELECTOR(selector:), SELECTOR(hash));
    check_echo(receiver, SELECTOR(class:), Nil);
    check_echo(receiver, SELECTOR(class:), root);
    check_echo(receiver, SELECTOR(object:), nil);
    check_echo(receiver, SELECTOR(object:), root);
    int32_t (*read)(id, SEL, const int32_t *) = SEND(int32_t, SEL, const int32_t *);
    CHECK(read(receiver, SELECTOR(read:), NULL) == 7);
    CHECK(read(receiver, SELECTOR(read:), &(int32_t){1}) == 1);
}

void check_null_is_refused(id receiver, SEL selector) {
    CHECK_FAILS(CHECK(!SEND(void *, SEL, void *)(receiver, selector, NULL)), "argument 0 is null");
}

static BOOL ask_about_null(id receiver, SEL selector) {
    return SEND(BOOL, SEL, void *)(receiver, selector, NULL);
}

void check_answers_no(id receiver) {
    for (int round = 0; round < 2; round++) {
        CHECK(!ask_about_null(receiver, SELECTOR(isEqual:)));
        CHECK(!ask_about_null(receiver, SELECTOR(isKindOfClass:)));
        CHECK(!ask_about_null(receiver, SELECTOR(isMemberOfClass:)));
        CHECK(!ask_about_null(receiver, SELECTOR(respondsToSelector:)));
    }
}

void the_root_forwards_and_resolves_nothing_for_null(void) {
    id object = new_object("Object"), cls = (id)object_getClass(object);
    CHECK(!SEND(id, SEL, SEL)(object, SELECTOR(forwardingTargetForSelector:), NULL));
    CHECK(!SEND(id, SEL, SEL)(cls, SELECTOR(forwardingTargetForSelector:), NULL));
    CHECK(!ask_about_null(cls, SELECTOR(resolveInstanceMethod:)));
    CHECK(!ask_about_null(cls, SELECTOR(resolveClassMethod:)));
    objc_release(object);
}

static BOOL unlike_super(id self, SEL cmd, id other) {
    struct objc_super to = {self, objc_getClass("Object")};
    return !((BOOL(*)(struct objc_super *, SEL, id))opaque(objc_msgSendSuper))(&to, cmd, other);
}

void add_contrary_is_equal(Class cls) {
    CHECK(class_addMethod(cls, SELECTOR(isEqual:), (IMP)unlike_super, "B@:@"));
}

static BOOL unlike_original(id self, SEL cmd, id other) {
    return !SEND(BOOL, SEL, id)(self, SELECTOR(original:), other);
}

void swizzle_contrary_is_equal(Class cls) {
    Method method = class_getInstanceMethod(cls, SELECTOR(isEqual:));
    CHECK(class_addMethod(cls, SELECTOR(original:), method_getImplementation(method), "B@:@"));
    CHECK(class_addMethod(cls, SELECTOR(isEqual:), (IMP)unlike_original, "B@:@"));
}

bool is_equal_to_nil(id receiver) { return ask_about_null(receiver, SELECTOR(isEqual:)); }
