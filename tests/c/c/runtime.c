/* The functions that are not sends. */

#include "support.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

int64_t send_number(id receiver, SEL selector);

static int64_t ten(id self, SEL cmd) { return 10; }
static int64_t twenty(id self, SEL cmd) { return 20; }

static IMP original;
static int64_t plus_hundred(id self, SEL cmd) {
    return 100 + ((int64_t(*)(id, SEL))original)(self, cmd);
}

void null_arguments_give_null_results(void) {
    Class root = objc_getClass("Object");
    SEL hash = SELECTOR(hash);
    CHECK(!objc_getClass(NULL) && !object_getClass(nil) && !sel_registerName(NULL));
    CHECK_TEXT(sel_getName(NULL), "<null selector>");
    CHECK_TEXT(class_getName(Nil), "");
    CHECK(!class_getSuperclass(Nil) && !class_isMetaClass(Nil));
    CHECK(!class_respondsToSelector(Nil, hash) && !class_respondsToSelector(root, NULL));
    CHECK(!class_getInstanceMethod(Nil, hash) && !class_getInstanceMethod(root, NULL));
    CHECK(!class_getClassMethod(Nil, hash) && !class_getClassMethod(root, NULL));
    CHECK_REFUSED(class_addMethod(Nil, hash, (IMP)ten, "q@:"), "class is Nil");
    CHECK_REFUSED(class_addMethod(root, NULL, (IMP)ten, "q@:"), "selector is null");
    CHECK_REFUSED(class_addMethod(root, SELECTOR(nothing), NULL, "q@:"), "implementation is null");
    CHECK_REFUSED(class_addMethod(root, SELECTOR(nothing), (IMP)ten, NULL), "encoding is null");
    CHECK(!class_replaceMethod(Nil, hash, (IMP)ten, "q@:") &&
          !class_replaceMethod(root, hash, NULL, "Q@:"));
    CHECK(!method_getName(NULL) && !method_getImplementation(NULL) &&
          !method_getTypeEncoding(NULL));
    CHECK(!method_setImplementation(NULL, (IMP)ten));
    CHECK(!method_setImplementation(class_getInstanceMethod(root, hash), NULL));
    CHECK(!objc_allocateClassPair(root, NULL, 0) && !class_createInstance(Nil, 0) &&
          !objc_retain(nil));
    method_exchangeImplementations(NULL, class_getInstanceMethod(root, hash));
    objc_registerClassPair(Nil);
    objc_release(nil);
    CHECK(send_number((id)root, hash) == (intptr_t)root);
}

void classes_and_selectors_describe_themselves(void) {
    Class root = objc_getClass("Object"), dial = objc_getClass("Dial"),
          meta = object_getClass((id)dial);
    CHECK_TEXT(class_getName(dial), "Dial");
    CHECK(class_getSuperclass(dial) == root && class_getSuperclass(root) == Nil);
    CHECK(class_isMetaClass(meta) && !class_isMetaClass(dial));
    CHECK(class_getSuperclass(class_getSuperclass(meta)) == root);
    CHECK(class_respondsToSelector(dial, SELECTOR(one)) &&
          !class_respondsToSelector(meta, SELECTOR(one)));
    CHECK_REFUSED(objc_getClass("Dail"), "no class is named `Dail`");
    CHECK_TEXT(sel_getName(SELECTOR(a:b:)), "a:b:");

    Method inherited = class_getInstanceMethod(dial, SELECTOR(isEqual:));
    CHECK(inherited == class_getInstanceMethod(root, SELECTOR(isEqual:)));
    CHECK(method_getName(inherited) == SELECTOR(isEqual:));
    CHECK_TEXT(method_getTypeEncoding(inherited), "B24@0:8@16");
    CHECK(class_getClassMethod(dial, SELECTOR(make)) &&
          !class_getInstanceMethod(dial, SELECTOR(make)));
    CHECK(class_getClassMethod(meta, SELECTOR(make)) == class_getClassMethod(dial, SELECTOR(make)));
}

void a_class_pair_is_found_once_it_is_registered(void) {
    Class dial = objc_getClass("Dial"), cls = objc_allocateClassPair(dial, "Paired", 0);
    CHECK(class_addMethod(cls, SELECTOR(one), (IMP)ten, "q@:"));
    CHECK(class_addMethod(object_getClass((id)cls), SELECTOR(count), (IMP)twenty, "q@:"));
    CHECK_REFUSED(objc_getClass("Paired"), "not been registered");
    objc_registerClassPair(cls);
    id object = new_object("Paired");
    CHECK(object_getClass(object) == cls);
    CHECK(send_number(object, SELECTOR(one)) == 10 && send_number(object, SELECTOR(two)) == 2);
    CHECK(send_number((id)cls, SELECTOR(count)) == 20);
    objc_release(object);

    CHECK_REFUSED(objc_allocateClassPair(dial, "Paired", 0), "taken");
    CHECK_REFUSED(objc_allocateClassPair(dial, "Roomy", 8), "extraBytes");
    CHECK_REFUSED(objc_allocateClassPair(dial, "\xff", 0), "UTF-8");
    CHECK(class_getSuperclass(objc_allocateClassPair(Nil, "NewRoot", 0)) == Nil);
}

void an_encoding_that_cannot_be_right_is_refused(void) {
    Class cls = new_class("Dial", "Refusing");
    const char *refused[][2] = {
        {"", "expected"},           {"q@", "expected"},        {"q@:{Open=i", "expected"},
        {"q@:", "1 colon"},         {"q@:v", "`v`"},           {"q@:?", "unknown"},
        {"q@:(Either=if)", "(Eit"}, {"q@:{Bits=b3}", "{Bits"}, {"q@:{Named}", "{Named}"},
        {"q@:{Empty=}", "{Empty"},  {"[2i]@:i", "`[2i]`"},     {"q@:{Huge=[4000000000c]}", "{Huge"},
    };
    for (size_t index = 0; index < sizeof refused / sizeof *refused; index++) {
        CHECK_REFUSED(class_addMethod(cls, SELECTOR(take:), (IMP)ten, refused[index][0]),
                      refused[index][1]);
    }
    CHECK(!class_respondsToSelector(cls, SELECTOR(take:)));
    CHECK_REFUSED(class_addMethod(cls, SELECTOR(one), (IMP)ten, "d@:"),
                  "has the signature `fn() -> i64`");
    CHECK_REFUSED(class_addMethod(cls, SELECTOR(description), (IMP)ten, "@@:"), "String");
    CHECK(class_addMethod(cls, SELECTOR(ten), (IMP)ten, "q@:"));
    CHECK_REFUSED(class_addMethod(cls, SELECTOR(ten), (IMP)twenty, "q@:"), "already exists");
    CHECK_REFUSED(class_replaceMethod(cls, SELECTOR(ten), (IMP)twenty, "f@:"),
                  "has the signature `q@:`");
}

void replacing_a_method_returns_the_class_own(void) {
    Class cls = new_class("Dial", "Replacing");
    id object = new_object("Replacing");
    CHECK(send_number(object, SELECTOR(one)) == 1);
    CHECK(class_replaceMethod(cls, SELECTOR(one), (IMP)ten, "q@:") == NULL);
    CHECK(send_number(object, SELECTOR(one)) == 10);
    CHECK(class_replaceMethod(cls, SELECTOR(one), (IMP)twenty, NULL) == (IMP)ten);
    CHECK(send_number(object, SELECTOR(one)) == 20);
    CHECK(method_getImplementation(class_getInstanceMethod(cls, SELECTOR(one))) == (IMP)twenty);
    objc_release(object);
}

void wrap_method(Class cls, SEL selector) {
    Method method = class_getInstanceMethod(cls, selector);
    IMP before = method_getImplementation(method);
    original = method_setImplementation(method, (IMP)plus_hundred);
    CHECK(original == before && method_getImplementation(method) == (IMP)plus_hundred);
}

void unwrap_method(Class cls, SEL selector) {
    CHECK(method_setImplementation(class_getInstanceMethod(cls, selector), original) ==
          (IMP)plus_hundred);
}

void exchange_methods(Class cls, SEL a, SEL b) {
    method_exchangeImplementations(class_getInstanceMethod(cls, a),
                                   class_getInstanceMethod(cls, b));
}

void copy_method(Class cls, SEL from, SEL to) {
    Method method = class_getInstanceMethod(cls, from);
    CHECK(
        class_addMethod(cls, to, method_getImplementation(method), method_getTypeEncoding(method)));
}

void a_rust_implementation_checks_how_c_calls_it(void) {
    Class dial = objc_getClass("Dial");
    id object = new_object("Dial"), stranger = new_object("Object");
    int64_t (*one)(id, SEL) =
        (int64_t(*)(id, SEL))method_getImplementation(class_getInstanceMethod(dial, SELECTOR(one)));
    CHECK(one(object, SELECTOR(one)) == 1 && one(nil, SELECTOR(one)) == 0);
    CHECK_FAILS(one(stranger, SELECTOR(one)), "needs a receiver of type `Dial`");
    CHECK_REFUSED(class_addMethod(new_class("Object", "Unrelated"), SELECTOR(one), (IMP)one, "q@:"),
                  "`Dial`");

    IMP description =
        method_getImplementation(class_getInstanceMethod(dial, SELECTOR(description)));
    CHECK_FAILS(((id(*)(id, SEL))description)(object, SELECTOR(description)), "`String`");
    objc_release(stranger);
    objc_release(object);
}

static int initializations;
static void count_initialize(id self, SEL cmd) { initializations++; }

void only_a_missing_method_makes_a_question_initialize_the_class(void) {
    Class cls = new_class("Dial", "Asked"), meta = object_getClass((id)cls);
    CHECK(class_addMethod(meta, SELECTOR(initialize), (IMP)count_initialize, "v@:"));
    CHECK(class_addMethod(cls, SELECTOR(ten), (IMP)ten, "q@:"));
    CHECK(class_respondsToSelector(cls, SELECTOR(ten)));
    CHECK(class_respondsToSelector(cls, SELECTOR(one)));
    CHECK(class_respondsToSelector(meta, SELECTOR(make)));
    CHECK(class_getInstanceMethod(cls, SELECTOR(ten)) && class_getClassMethod(cls, SELECTOR(make)));
    CHECK(initializations == 0);
    CHECK(!class_respondsToSelector(cls, SELECTOR(eleven)) && initializations == 1);
}

void the_root_differs_from_nsobject_as_the_manual_says(void) {
    Class cls = new_class("Object", "Differing");
    const char *absent[] = {"alloc", "new", "init", "retain", "release", "autorelease", "class"};
    for (size_t index = 0; index < sizeof absent / sizeof *absent; index++) {
        CHECK_FAILS(send_number((id)cls, sel_registerName(absent[index])), "unrecognized selector");
    }
    const char *rust_only[][2] = {
        {"description", "@@:"},
        {"conformsToProtocol:", "B@:@"},
        {"methodSignatureForSelector:", "@@::"},
        {"forwardInvocation:", "v@:@"},
    };
    for (size_t index = 0; index < sizeof rust_only / sizeof *rust_only; index++) {
        SEL selector = sel_registerName(rust_only[index][0]);
        CHECK_REFUSED(class_addMethod(cls, selector, (IMP)ten, rust_only[index][1]), "signature");
        CHECK_FAILS(send_number((id)cls, selector), "C cannot send this message");
    }
    CHECK_REFUSED(class_addMethod(cls, SELECTOR(isEqual:), (IMP)ten, "c@:@"), "-> bool");
}

void releasing_a_class_does_nothing(void) {
    Class cls = new_class("Object", "Immortal");
    CHECK(objc_retain((id)cls) == (id)cls);
    for (int count = 0; count < 5; count++) objc_release((id)cls);
    objc_release(new_object("Immortal"));
    CHECK_TEXT(class_getName(cls), "Immortal");
}
