/* A program for what concerns a whole process, linked with objrt alone. It ends in an abort. */

#define OBJRT_OBJC_NAMES
#include <objrt.h>

static void ping(id self, SEL cmd) { (void)self, (void)cmd; }

int main(void) {
    void (*send)(id, SEL) = (void (*)(id, SEL))objc_msgSend;
    Class cls = objc_allocateClassPair(objc_getClass("Object"), "Host", 0);
    class_addMethod(cls, sel_registerName("ping"), (IMP)ping, "v@:");
    objc_registerClassPair(cls);
    id host = class_createInstance(cls, 0);

    /* Only the third is logged, though the cache is warm by then. */
    for (int count = 1; count <= 4; count++) {
        instrumentObjcMessageSends(count == 3);
        send(host, sel_registerName("ping"));
    }
    send(host, sel_registerName("fly"));
}
