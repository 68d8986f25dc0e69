// The rows that need only a runtime: GCC's libobjc, or GNUstep's libobjc2.

#include <objc/message.h>
#include <objc/runtime.h>
#include <stdlib.h>

#include "harness.h"

#ifdef __GNUSTEP_RUNTIME__
#include <objc/hooks.h>
#include <objc/objc-arc.h>
#define ROOT_CLASS __attribute__((objc_root_class))
#else
#define ROOT_CLASS
#endif

ROOT_CLASS
@interface Counter {
    Class isa;
@public
    u64 by;
}
- (u64)step:(u64)x;
+ (u64)classStep:(u64)x;
@end

@implementation Counter
- (u64)step:(u64)x { return x + by; }
+ (u64)classStep:(u64)x { return x << 1 | x >> 63; }
// Lets libobjc2 count references itself, without sending `retain` and `release`.
- (void)_ARCCompliantRetainRelease {}
- (void)dealloc { object_dispose(self); }
@end

@interface Heir : Counter
@end
@implementation Heir
@end

@interface Extender : Counter
@end
@implementation Extender
- (u64)step:(u64)x { return [super step:x] ^ 1; }
@end

#define OVERRIDER(Name) \
    @interface Name : Counter \
    @end \
    @implementation Name \
    - (u64)step:(u64)x { return (x + by) ^ sizeof(#Name) ^ #Name[1]; } \
    @end
EIGHT(OVERRIDER, O)

#define DECLARE(name) - (u64)name:(u64)x;
@interface Counter (AddedAtRunTime)
SIXTY_FOUR(DECLARE)
DECLARE(left)
@end

static u64 increment(id self, SEL selector, u64 x) { return x + 1; }
static u64 decrement(id self, SEL selector, u64 x) { return x - 1; }
static const char TYPES[] = "Q24@0:8Q16";

static id make(Class class) { return class_createInstance(class, 0); }

static Class subclass(Class superclass, SEL *selectors, int count) {
    static int built;
    char name[32];
    snprintf(name, sizeof name, "Built%d", built++);
    Class class = objc_allocateClassPair(superclass, strdup(name), 0);
    for (int i = 0; i < count; i++) class_addMethod(class, selectors[i], (IMP)increment, TYPES);
    objc_registerClassPair(class);
    return class;
}

enum { CLASSES = 256, SELECTORS = 64 };
static SEL selectors[SELECTORS], step, fly;
static Class counter, base;

__attribute__((noinline)) static u64 send_each(Counter *object, u64 x) {
#define SEND(name) x = [object name:x];
    SIXTY_FOUR(SEND)
    return x;
}

__attribute__((noinline)) static u64 send_each_to_next(Counter **objects, u64 x) {
#define SEND_NEXT(name) x = [*objects++ name:x];
    SIXTY_FOUR(SEND_NEXT)
    return x;
}

static u64 add_and_send(Counter *leaf, u64 x) {
    static int added;
    char name[32];
    snprintf(name, sizeof name, "added%d:", added++);
    class_addMethod(base, sel_registerName(name), (IMP)increment, TYPES);
    return [leaf step:x];
}

WORKLOAD(send_step, Counter *, x = [it step:x])
WORKLOAD(class_step, void *, x = [Counter classStep:x])
WORKLOAD(overriders, Counter **, x = [it[turn % 8] step:x])
WORKLOAD(in_order, Counter **, x = send_each(it[turn % CLASSES], x))
WORKLOAD(shuffled, Counter **, x = send_each_to_next(it + turn % CLASSES * SELECTORS, x))
WORKLOAD(responds_hit, id, x += class_respondsToSelector(object_getClass(it), step))
WORKLOAD(responds_miss, id, x += class_respondsToSelector(object_getClass(it), fly))
WORKLOAD(allocate, Class, object_dispose(make(it)))
WORKLOAD(selector_by_name, const char *, x += sel_registerName(it) != 0)
WORKLOAD(class_by_name, const char *, x += objc_getClass(it) != 0)
WORKLOAD(add_method, Counter *, x = add_and_send(it, x))
WORKLOAD(build_class, void *, x = send_each(make(subclass(counter, selectors, SELECTORS)), x))

static Method left, right;
WORKLOAD(exchange, Counter *, method_exchangeImplementations(left, right); x = [it left:x])

#ifdef __GNUSTEP_RUNTIME__
ROOT_CLASS
@interface Redirector {
    Class isa;
@public
    id target;
}
@end
@implementation Redirector
- (id)forwardingTargetForSelector:(SEL)selector { return target; }
@end

static id ask_for_target(id receiver, SEL selector) {
    return [receiver forwardingTargetForSelector:selector];
}

static char key;
WORKLOAD(retain, id, objc_release(objc_retain(it)))
WORKLOAD(upgrade, id *, objc_release(objc_loadWeakRetained(it)))
WORKLOAD(associated, id, x += objc_getAssociatedObject(it, &key) != 0)

static void libobjc2_rows(void) {
    id object = make(counter), weak;
    volatile u64 one = 1;
    u64 by = one;
    Class with_block = objc_allocateClassPair(object_getClass(object), "WithBlock", 0);
    IMP block = imp_implementationWithBlock(^u64(id self, u64 x) { return x + by; });
    class_addMethod(with_block, @selector(step:), block, "Q@:Q");
    objc_registerClassPair(with_block);
    row("an imp! that captures", send_step, make(with_block));

    Redirector *redirector = make(objc_getClass("Redirector"));
    redirector->target = object;
    objc_proxy_lookup = ask_for_target;
    row("forwarding target", send_step, redirector);
    row("retain and release", retain, object);
    objc_initWeak(&weak, object);
    row("weak upgrade and release", upgrade, &weak);
    objc_setAssociatedObject(object, &key, redirector, OBJC_ASSOCIATION_ASSIGN);
    row("read an associated value", associated, object);
}
#endif

static double resident_bytes(void) {
    char line[256];
    double kilobytes = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status)) sscanf(line, "VmRSS: %lf", &kilobytes);
    if (status) fclose(status);
    return 1024 * kilobytes;
}

static void memory_row(const char *name) {
    if (!strstr(name, filter)) return;
    double before = resident_bytes();
    build_class[0](0, 2000);
    printf("%s\t%f\n", name, (resident_bytes() - before) / 2000);
}

int main(int argc, char **argv) {
    if (argc > 1) filter = argv[1];
    counter = objc_getClass("Counter");
    step = @selector(step:);
    fly = @selector(fly);
    id object = make(counter);
    [object step:0];

    // Plain sends come first, because they are slower once `objc_msgSend` has had many targets.
    row("typed call, own", send_step, object);
    row("msg_send!, cached", send_step, object);
    row("C caller", send_step, object);
    row("typed call, inherited", send_step, make(objc_getClass("Heir")));
    row("typed call, with a hooked sibling", send_step, object);
    row("typed call that calls super", send_step, make(objc_getClass("Extender")));
    row("typed class method", class_step, 0);
#define MAKE(Name) make(objc_getClass(#Name)),
    row("8 overriding classes at one site, typed call", overriders, (id[]){EIGHT(MAKE, O)});
    row("responds_to, hit", responds_hit, object);
    row("responds_to, miss", responds_miss, object);
    row("allocate and release", allocate, counter);
    row("selector by name, 32 bytes", selector_by_name, "aSelectorThatIsThirtyTwoByteLong");
    row("class by name", class_by_name, "Counter");
#ifdef __GNUSTEP_RUNTIME__
    libobjc2_rows();
#endif

    SEL *next = selectors;
#define NAME(name) *next++ = @selector(name:);
    SIXTY_FOUR(NAME)
    static id objects[CLASSES], mixed[CLASSES * SELECTORS];
    for (int i = 0; i < CLASSES; i++) objects[i] = make(subclass(counter, selectors, SELECTORS));
    // The same sequence as on the Rust side.
    u64 state = 1;
    for (int i = 0; i < CLASSES * SELECTORS; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        mixed[i] = objects[state >> 56];
    }
    row("64 sends, 256 classes in order", in_order, objects);
    row("64 sends, 256 classes shuffled", shuffled, mixed);

    Class swizzled = subclass(counter, 0, 0);
    class_addMethod(swizzled, @selector(left:), (IMP)increment, TYPES);
    class_addMethod(swizzled, @selector(right:), (IMP)decrement, TYPES);
    left = class_getInstanceMethod(swizzled, @selector(left:));
    right = class_getInstanceMethod(swizzled, @selector(right:));
    row("exchange two methods, then send", exchange, make(swizzled));
    memory_row("memory of a 64-method class, in bytes");
    row("build a 64-method class and send each once", build_class, 0);

    base = subclass(counter, 0, 0);
    Counter *leaf = 0;
    for (int i = 0; i < CLASSES; i++) [leaf = make(subclass(base, 0, 0)) step:0];
    row("add a method above 256 subclasses, then send", add_method, leaf);
    return 0;
}
