// The rows that need a Foundation: GNUstep Base, on GCC's libobjc.

#import <Foundation/Foundation.h>

#include "harness.h"

@interface Counter : NSObject {
    u64 by, count;
}
- (u64)step:(u64)x;
- (void)setCount:(u64)value;
@end

@implementation Counter
- (u64)step:(u64)x { return x + by; }
- (u64)count { return count; }
- (void)setCount:(u64)value { count = value; }
- (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change context:(void *)context {}
@end

@interface Heir : Counter
@end
@implementation Heir
@end

static Counter *counter;
static NSMethodSignature *signature;

@interface Redirector : NSObject
@end
@implementation Redirector
- (id)forwardingTargetForSelector:(SEL)selector { return counter; }
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector { return signature; }
@end

@interface Forwarder : NSObject
@end
@implementation Forwarder
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector { return signature; }
- (void)forwardInvocation:(NSInvocation *)invocation { [invocation invokeWithTarget:counter]; }
@end

// A crash guard, as they are written: it takes any message and returns zero.
@interface Guarded : Forwarder
@end
@implementation Guarded
- (void)forwardInvocation:(NSInvocation *)invocation {
    u64 zero = 0;
    [invocation setReturnValue:&zero];
}
@end

// These workloads autorelease, so they drain a pool now and then, as a run loop would.
static NSAutoreleasePool *pool;
#define DRAIN \
    if (turn % 256 == 0) { \
        [pool release]; \
        pool = [NSAutoreleasePool new]; \
    }

static Class root;
WORKLOAD(send_step, Counter *, DRAIN x = [it step:x])
WORKLOAD(is_kind, id, x += [it isKindOfClass:root])
WORKLOAD(retain, id, [[it retain] release])
WORKLOAD(replay, NSInvocation *, [it invoke])
WORKLOAD(set_observed, Counter *, DRAIN [it setCount:turn])
WORKLOAD(get_by_key, id, DRAIN x += [it valueForKey:@"count"] != nil)

int main(int argc, char **argv) {
    if (argc > 1) filter = argv[1];
    pool = [NSAutoreleasePool new];
    root = [Counter class];
    counter = [Counter new];
    signature = [[counter methodSignatureForSelector:@selector(step:)] retain];

    row("is_kind_of, depth 1", is_kind, [Heir new]);
    Class deep = root;
    for (int depth = 0; depth < 50; depth++) {
        char name[32];
        snprintf(name, sizeof name, "Deep%d", depth);
        deep = objc_allocateClassPair(deep, strdup(name), 0);
        objc_registerClassPair(deep);
    }
    row("is_kind_of, depth 50", is_kind, [deep new]);
    row("retain and release", retain, counter);
    row("forwarding target", send_step, [Redirector new]);
    row("forward_invocation to a target", send_step, [Forwarder new]);
    row("guarded unknown selector", send_step, [Guarded new]);

    NSInvocation *stored = [[NSInvocation invocationWithMethodSignature:signature] retain];
    u64 one = 1;
    [stored setTarget:counter];
    [stored setSelector:@selector(step:)];
    [stored setArgument:&one atIndex:2];
    row("replay a stored invocation", replay, stored);

    row("get by key", get_by_key, counter);
    Counter *observed = [Counter new];
    NSKeyValueObservingOptions both = NSKeyValueObservingOptionOld | NSKeyValueObservingOptionNew;
    [observed addObserver:counter forKeyPath:@"count" options:both context:0];
    row("set an observed property", set_observed, observed);
    return 0;
}
