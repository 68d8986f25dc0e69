#include "support.h"

#include <stdio.h>

static _Thread_local char last_failure[512];
static _Thread_local bool is_expected;

static void note_failure(const char *message) {
    if (!is_expected) check_failed(__FILE__, __LINE__, message);
    is_expected = false;
    snprintf(last_failure, sizeof last_failure, "%s", message);
}

__attribute__((constructor)) static void install_handler(void) {
    objrt_setErrorHandler(note_failure);
}

void expect_failure(void) {
    last_failure[0] = '\0';
    is_expected = true;
}

const char *failure(void) { return last_failure; }

IMP opaque(IMP function) { return function; }

id new_object(const char *class_name) {
    id object = class_createInstance(objc_getClass(class_name), 0);
    CHECK(object);
    return object;
}

Class new_class(const char *superclass_name, const char *name) {
    Class cls = objc_allocateClassPair(objc_getClass(superclass_name), name, 0);
    CHECK(cls);
    objc_registerClassPair(cls);
    return cls;
}
