/* Sends from C that are checked, or that fail. */

#include "support.h"

#include <stdio.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

int64_t send_number(id receiver, SEL selector) { return SEND(int64_t, SEL)(receiver, selector); }

id send_object(id receiver, SEL selector, id argument) {
    return SEND(id, SEL, id)(receiver, selector, argument);
}

void an_unrecognized_selector_gives_the_usual_message_and_zero(void) {
    id shelf = new_object("Shelf");
    double result = 1;
    CHECK_FAILS(result = SEND(double, SEL, double)(shelf, SELECTOR(fly:), 2.0),
                "-[Shelf fly:]: unrecognized selector sent to instance 0x");
    CHECK(result == 0);
    CHECK_FAILS(((Row(*)(id, SEL))opaque(objc_msgSend_stret))(shelf, SELECTOR(row)),
                "-[Shelf row]");
    CHECK_FAILS(send_number((id)objc_getClass("Shelf"), SELECTOR(fly)),
                "+[Shelf fly]: unrecognized");
    objc_release(shelf);
}

void a_null_selector_or_super_class_is_an_error(void) {
    id shelf = new_object("Shelf");
    CHECK_FAILS(send_number(shelf, NULL), "null selector");
    struct objc_super to = {shelf, Nil};
    int64_t (*send_super)(struct objc_super *, SEL) =
        (int64_t(*)(struct objc_super *, SEL))opaque(objc_msgSendSuper);
    CHECK_FAILS(send_super(&to, SELECTOR(hash)), "null `super`");
    CHECK(send_super(NULL, SELECTOR(hash)) == 0);
    CHECK(send_number(nil, NULL) == 0);
    objc_release(shelf);
}

void types_that_c_cannot_be_trusted_with_are_refused(void) {
    id shelf = new_object("Shelf");
    const char *refused[][2] = {
        {"description", "`String`"},        {"takeEnum:", "`Colour`"},
        {"takeNonNull:", "`NonNull<i32>`"}, {"takePacked:", "`Packed`"},
        {"takeNested:", "`Nested`"},        {"takeArray:", "`[i32; 2]`"},
        {"takeImpostor:", "`Impostor`"},    {"takeHarbouring:", "`Harbouring`"},
    };
    for (size_t index = 0; index < 2 * sizeof refused / sizeof *refused; index++) {
        CHECK_FAILS(send_number(shelf, sel_registerName(refused[index / 2][0])),
                    refused[index / 2][1]);
        CHECK(strstr(failure(), "C cannot send this message"));
    }
    objc_release(shelf);
}

void object_arguments_are_checked_for_nil_and_class(void) {
    id shelf = new_object("Shelf"), book = new_object("Book");
    int64_t (*send)(id, SEL, id) = SEND(int64_t, SEL, id);
    for (int round = 0; round < 2; round++) {
        CHECK(send(shelf, SELECTOR(borrow:), book) == 1);
        CHECK_FAILS(CHECK(send(shelf, SELECTOR(borrow:), nil) == 0),
                    "-[Shelf borrow:]: argument 0 is null");
        CHECK_FAILS(send(shelf, SELECTOR(borrow:), shelf), "argument 0 is an instance of Shelf");
        CHECK_FAILS(send_object(shelf, SELECTOR(keep:), shelf), "`Id<Book>`");
        CHECK(send(shelf, SELECTOR(maybe:), book) == 1 && send(shelf, SELECTOR(maybe:), nil) == 2);
        CHECK_FAILS(send(shelf, SELECTOR(maybe:), shelf), "`Option<&Book>`");
        CHECK(SEND(BOOL, SEL, Class)(book, SELECTOR(isKindOfClass:), objc_getClass("Book")));
        CHECK_FAILS(SEND(BOOL, SEL, id)(book, SELECTOR(isKindOfClass:), book), "`Class`");
        CHECK_FAILS(SEND(void, SEL, SEL)(book, SELECTOR(doesNotRecognizeSelector:), NULL), "`Sel`");
    }
    objc_release(book);
    objc_release(shelf);
}

void check_borrows_only_books(id receiver) {
    id book = new_object("Book");
    int64_t (*send)(id, SEL, id) = SEND(int64_t, SEL, id);
    CHECK(send(receiver, SELECTOR(borrow:), book) == 1);
    CHECK_FAILS(CHECK(send(receiver, SELECTOR(borrow:), nil) == 0), "argument 0 is null");
    CHECK_FAILS(send(receiver, SELECTOR(borrow:), receiver), "as `&Book`");
    objc_release(book);
}

void a_refused_send_gives_a_struct_of_zeros(void) {
    id shelf = new_object("Shelf"), book = new_object("Book");
    Row (*send)(id, SEL, Point, id) = (Row(*)(id, SEL, Point, id))opaque(objc_msgSend_stret);
    Row row = send(shelf, SELECTOR(place:book:), (Point){1, 2}, book);
    CHECK(row.cells[4] == 1 && row.scale == 2);
    CHECK_FAILS(row = send(shelf, SELECTOR(place:book:), (Point){1, 2}, nil), "argument 1 is null");
    CHECK(row.cells[4] == 0 && row.scale == 0);
    objc_release(book);
    objc_release(shelf);
}

void references_are_checked_pointers(void) {
    id shelf = new_object("Shelf");
    void (*add)(id, SEL, int32_t *, const int32_t *) = SEND(void, SEL, int32_t *, const int32_t *);
    int32_t total = 1, step = 5;
    add(shelf, SELECTOR(increase:by:), &total, &step);
    add(shelf, SELECTOR(increase:by:), &total, NULL);
    CHECK(total == 7);
    CHECK_FAILS(add(shelf, SELECTOR(increase:by:), NULL, &step), "argument 0 is null");
    CHECK(SEND(void *, SEL, void *)(shelf, SELECTOR(pointer:), &total) == &total);
    objc_release(shelf);
}

void a_class_takes_class_methods_after_initialize(void) {
    CHECK(send_number((id)objc_getClass("Lazy"), SELECTOR(initializations)) == 1);
    CHECK(send_number((id)objc_getClass("Lazy"), SELECTOR(initializations)) == 1);
}

void a_forwarding_cycle_is_an_error(void) {
    id object = new_object("Loop");
    CHECK_FAILS(send_number(object, SELECTOR(spin)), "forwarding cycle");
    objc_release(object);
}

static int64_t selector_address(id self, SEL cmd) { return (int64_t)(intptr_t)cmd; }

void colliding_selectors_each_find_their_own_method(void) {
    enum { COUNT = 2000 };
    static SEL selectors[COUNT];
    Class cls = new_class("Object", "Crowded");
    for (int index = 0; index < COUNT; index++) {
        /* Names of many lengths scatter the selectors' addresses. */
        char name[300];
        snprintf(name, sizeof name, "crowded%0*d", 4 + index * index % 251, index);
        selectors[index] = sel_registerName(name);
        CHECK(class_addMethod(cls, selectors[index], (IMP)selector_address, "q@:"));
    }
    id object = new_object("Crowded");
    for (int index = 0; index < 3 * COUNT; index++) {
        SEL selector = selectors[index % COUNT];
        CHECK(send_number(object, selector) == (intptr_t)selector);
        CHECK(objc_msg_lookup(object, selector) == (IMP)selector_address);
    }
    objc_release(object);
}

/* Another forwarded send comes between the lookup and the call. */
int64_t look_up_super_and_wait(id receiver, Class super_class, SEL selector, SEL between) {
    struct objc_super to = {receiver, super_class};
    int64_t (*found)(id, SEL) = (int64_t(*)(id, SEL))objc_msg_lookup_super(&to, selector);
    send_number(receiver, between);
    return found(receiver, selector);
}

void check_send_fails(id receiver, SEL selector, const char *why) {
    CHECK_FAILS(send_number(receiver, selector), why);
}
