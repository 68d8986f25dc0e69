/* What the ABI asks of the entry points, and of the functions that a lookup gives. */

#include "support.h"

#include <unwind.h>

enum { ENTRIES = 4, FUNCTIONS = 6 };

/* The entry points, and then the other functions that are written in assembly. */
static void list_functions(IMP functions[FUNCTIONS]) {
    id object = new_object("Object");
    functions[0] = objc_msgSend;
    functions[1] = objc_msgSendSuper;
    functions[2] = objc_msgSend_stret;
    functions[3] = objc_msgSendSuper_stret;
    functions[4] = objc_msg_lookup(nil, SELECTOR(fly));
    CHECK_FAILS(functions[5] = objc_msg_lookup(object, SELECTOR(fly)), "unrecognized");
    objc_release(object);
}

void each_function_starts_with_a_landing_pad_and_its_unwind_entry(void) {
#if defined(__x86_64__)
    const unsigned char landing_pad[] = {0xf3, 0x0f, 0x1e, 0xfa}; /* endbr64 */
#else
    const unsigned char landing_pad[] = {0x5f, 0x24, 0x03, 0xd5}; /* bti c */
#endif
    IMP functions[FUNCTIONS];
    list_functions(functions);
    for (int index = 0; index < FUNCTIONS; index++) {
        char *code = (char *)(uintptr_t)opaque(functions[index]);
        CHECK(memcmp(code, landing_pad, sizeof landing_pad) == 0);
        CHECK(_Unwind_FindEnclosingFunction(code + sizeof landing_pad) == code);
        CHECK(index >= ENTRIES || (uintptr_t)code % 64 == 0);
    }
}

/* Calls a function that returns a `Row`, in memory that is not zero to begin with. */
static Row call_for_row(IMP function, void *receiver, SEL selector) {
    Row row;
    memset(&row, 0xff, sizeof row);
#if defined(__x86_64__)
    /* The ABI passes the result's address first, and wants it back. */
    CHECK(((Row *(*)(Row *, void *, SEL))opaque(function))(&row, receiver, selector) == &row);
#else
    register void *x0 __asm__("x0") = receiver;
    register SEL x1 __asm__("x1") = selector;
    register Row *x8 __asm__("x8") = &row;
    __asm__ volatile("blr %3"
                     : "+r"(x0), "+r"(x1), "+r"(x8)
                     : "r"(function)
                     : "x2", "x3", "x4", "x5", "x6", "x7", "x9", "x10", "x11", "x12", "x13", "x14",
                       "x15", "x16", "x17", "x18", "x30", "v0", "v1", "v2", "v3", "v4", "v5", "v6",
                       "v7", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25",
                       "v26", "v27", "v28", "v29", "v30", "v31", "cc", "memory");
#endif
    return row;
}

static bool is_filled_with(Row row, unsigned char byte) {
    Row expected;
    memset(&expected, byte, sizeof expected);
    return memcmp(&row, &expected, sizeof row) == 0;
}

/* Fails a send in each way that C can make one, and checks each byte of the result. */
void check_row_fails(id receiver, SEL selector, const char *why, unsigned char byte) {
    struct objc_super to = {receiver, object_getClass(receiver)};
    Row rows[4];
    CHECK_FAILS(rows[0] = call_for_row(objc_msgSend_stret, receiver, selector), why);
    CHECK_FAILS(rows[1] = call_for_row(objc_msgSendSuper_stret, &to, selector), why);
    CHECK_FAILS(rows[2] = call_for_row(objc_msg_lookup(receiver, selector), receiver, selector), why);
    CHECK_FAILS(rows[3] = call_for_row(objc_msg_lookup_super(&to, selector), receiver, selector),
                why);
    for (int index = 0; index < 4; index++) CHECK(is_filled_with(rows[index], byte));
}

void check_implementation_fails(id receiver, SEL selector) {
    Method method = class_getInstanceMethod(object_getClass(receiver), selector);
    CHECK_FAILS(CHECK(is_filled_with(
                    call_for_row(method_getImplementation(method), receiver, selector), 0)),
                "C cannot send this message");
}

void nil_leaves_a_struct_in_memory_alone_and_returns_its_address(void) {
    SEL row = SELECTOR(row);
    struct objc_super to = {nil, objc_getClass("Object")};
    CHECK(is_filled_with(call_for_row(objc_msgSend_stret, nil, row), 0xff));
    CHECK(is_filled_with(call_for_row(objc_msgSendSuper_stret, &to, row), 0xff));
    CHECK(is_filled_with(call_for_row(objc_msg_lookup(nil, row), nil, row), 0xff));
    CHECK(is_filled_with(call_for_row(objc_msg_lookup_super(&to, row), nil, row), 0xff));
}

void a_failed_lookup_gives_zero_in_registers(void) {
    id object = new_object("Object");
    SEL selectors[] = {SELECTOR(fly), SELECTOR(swim), NULL};
    IMP found[3];
    for (int index = 0; index < 3; index++) {
        CHECK_FAILS(found[index] = objc_msg_lookup(object, selectors[index]), "selector");
    }
    for (int index = 0; index < 3; index++) {
        CHECK(((int64_t(*)(id, SEL))found[index])(object, selectors[index]) == 0);
        Point (*flip)(id, SEL, Point) = (Point(*)(id, SEL, Point))found[index];
        Point point = flip(object, selectors[index], (Point){1, 2});
        CHECK(point.x == 0 && point.y == 0);
    }
    IMP for_no_super = objc_msg_lookup_super(NULL, SELECTOR(hash));
    CHECK(((int64_t(*)(id, SEL))for_no_super)(object, SELECTOR(hash)) == 0);
    objc_release(object);
}
