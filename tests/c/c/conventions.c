/* One set of methods that uses every way of passing a value: calls to them, and bodies for them. */

#include "support.h"

#define INTEGERS int8_t a, uint8_t b, int16_t c, uint16_t d, int32_t e, uint32_t f, \
                 int64_t g, uint64_t h, int8_t i, int16_t j, int32_t k, bool l
#define FLOATS double a, float b, double c, float d, double e, float f, \
               double g, float h, double i, float j, double k, int32_t l

typedef struct {
    id receiver;
    struct objc_super *to_super;
    bool by_lookup;
} Route;

static IMP entry(Route route, SEL selector, bool is_large) {
    if (route.by_lookup) {
        return route.to_super ? objc_msg_lookup_super(route.to_super, selector)
                              : objc_msg_lookup(route.receiver, selector);
    }
    if (route.to_super) return opaque(is_large ? objc_msgSendSuper_stret : objc_msgSendSuper);
    return opaque(is_large ? objc_msgSend_stret : objc_msgSend);
}

/* Declares `send`, and the `first` and `selector` to call it with. */
#define PREPARE(name, result, ...)                                                     \
    SEL selector = SELECTOR(name);                                                     \
    void *first = route.receiver;                                                      \
    if (route.to_super && !route.by_lookup) first = route.to_super;                    \
    result (*send)(void *, SEL, __VA_ARGS__) =                                         \
        (result (*)(void *, SEL, __VA_ARGS__))entry(route, selector, sizeof(result) > 16)

/* A send to nil gives zeros, and any other the true results. */
static void send_each(Route route) {
    int on = route.receiver != nil;
    {
        PREPARE(integers:b:c:d:e:f:g:h:i:j:k:l:, int64_t, INTEGERS);
        int64_t sum = send(first, selector, -1, 200, -3, 40000, -5, 6, -7, 8, -9, -10, 11, true);
        CHECK(sum == on * 160368);
    }
    {
        PREPARE(floats:b:c:d:e:f:g:h:i:j:k:l:, double, FLOATS);
        CHECK(send(first, selector, 0.5, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12) == on * 649.5);
    }
    {
        PREPARE(negate:, int8_t, int8_t);
        CHECK(send(first, selector, 5) == on * -5);
    }
    {
        PREPARE(halve:, float, float);
        CHECK(send(first, selector, 5) == on * 2.5f);
    }
    {
        PREPARE(flip:, Point, Point);
        Point point = send(first, selector, (Point){1, 2});
        CHECK(point.x == on * 2 && point.y == on * 1);
    }
    {
        PREPARE(tally:add:, Tally, Tally, double);
        Tally tally = send(first, selector, (Tally){1, 2, 3}, 4);
        CHECK(tally.count == on * 2 && tally.weight == on * 2 && tally.total == on * 11);
    }
    {
        PREPARE(shift:by:, Row, Row, int64_t);
        Row row = send(first, selector, (Row){{1, 2, 3, 4, 5}, 1.5}, 10);
        CHECK(!on || (row.cells[0] == 11 && row.cells[4] == 15 && row.scale == 3));
    }
    {
        PREPARE(echo:, id, id);
        id argument = new_object("Object");
        id result = send(first, selector, argument);
        CHECK(result == (on ? argument : nil));
        objc_release(result);
        objc_release(argument);
        send = (id (*)(void *, SEL, id))entry(route, selector, false);
        CHECK(send(first, selector, nil) == nil);
    }
}

/* The first round finds the caches cold, and the others warm. */
void send_everything(id receiver, Class super_class) {
    struct objc_super to_super = {receiver, super_class};
    for (int round = 0; round < 4; round++) {
        send_each((Route){receiver, super_class ? &to_super : NULL, round == 3});
    }
}

static int64_t integers(id self, SEL cmd, INTEGERS) {
    CHECK(self && cmd == SELECTOR(integers:b:c:d:e:f:g:h:i:j:k:l:));
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * (int64_t)f + 7 * g + 8 * (int64_t)h +
           9 * i + 10 * j + 11 * k + 12 * l;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"

static double floats(id self, SEL cmd, FLOATS) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h +
           9 * i + 10 * j + 11 * k + 12 * l;
}

static int8_t negate(id self, SEL cmd, int8_t x) { return -x; }
static float halve(id self, SEL cmd, float x) { return x / 2; }
static Point flip(id self, SEL cmd, Point point) { return (Point){point.y, point.x}; }
static id echo(id self, SEL cmd, id object) { return objc_retain(object); }

static Tally tally(id self, SEL cmd, Tally old, double x) {
    return (Tally){old.count + 1, old.weight, old.total + old.weight * x};
}

static Row shift(id self, SEL cmd, Row row, int64_t by) {
    for (int index = 0; index < 5; index++) row.cells[index] += by;
    row.scale *= 2;
    return row;
}

static const struct {
    const char *selector, *types;
    IMP imp;
} METHODS[] = {
    {"integers:b:c:d:e:f:g:h:i:j:k:l:", "q@:cCsSiIqQcsiB", (IMP)integers},
    {"floats:b:c:d:e:f:g:h:i:j:k:l:", "d@:dfdfdfdfdfdi", (IMP)floats},
    {"negate:", "c@:c", (IMP)negate},
    {"halve:", "f@:f", (IMP)halve},
    {"flip:", "{Point=dd}@:{Point=dd}", (IMP)flip},
    {"tally:add:", "{Tally=ifd}@:{Tally=ifd}d", (IMP)tally},
    {"shift:by:", "{Row=[5q]d}@:{Row=[5q]d}q", (IMP)shift},
    {"echo:", "@@:@", (IMP)echo},
};

static BOOL resolve(id cls, SEL cmd, SEL selector) {
    for (size_t index = 0; index < sizeof METHODS / sizeof *METHODS; index++) {
        if (selector == sel_registerName(METHODS[index].selector)) {
            return class_addMethod((Class)cls, selector, METHODS[index].imp, METHODS[index].types);
        }
    }
    return NO;
}

void add_c_methods(Class cls) {
    for (size_t index = 0; index < sizeof METHODS / sizeof *METHODS; index++) {
        CHECK(resolve((id)cls, NULL, sel_registerName(METHODS[index].selector)));
    }
}

void add_c_resolver(Class cls) {
    Class meta = object_getClass((id)cls);
    CHECK(class_addMethod(meta, SELECTOR(resolveInstanceMethod:), (IMP)resolve, "B@::"));
}
