/*
 * objrt's C interface, which the Cargo feature `c-api` exports.
 *
 * Define OBJRT_OBJC_NAMES before including this file to use Objective-C's own
 * names: id, objc_msgSend, class_addMethod and so on.
 *
 * Who owns an object
 *   - A receiver or an argument is borrowed for the call. Retain it to keep it.
 *   - An object result belongs to the caller, who releases it. That holds for
 *     every method, so one written in C retains what it returns.
 *   - Classes, selectors, methods, implementations and the strings that name
 *     them last for ever. Retaining or releasing a class does nothing.
 *
 * Errors
 *   - Every pointer may be null. The result is then nil, NULL or NO.
 *   - A function that refuses its arguments changes nothing, and
 *     objrt_lastError says why.
 *   - A send that fails calls the error handler.
 *
 * Every function may be called from any thread. Strings are UTF-8.
 */

#ifndef OBJRT_H
#define OBJRT_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct objrt_object *objrt_id;     /* encoded as @ */
typedef struct objrt_class *objrt_Class;   /* encoded as #; cast it to an id to send to it */
typedef struct objrt_selector *objrt_SEL;  /* encoded as : */
typedef struct objrt_method *objrt_Method;
typedef bool objrt_BOOL;                   /* encoded as B */

/* A method's function: it takes the receiver, the selector and then the
 * arguments. Cast it to its true type to call it. */
typedef void (*objrt_IMP)(void);

struct objrt_super {
    objrt_id receiver;
    objrt_Class super_class; /* where the lookup starts: an ancestor of the receiver's class */
};

/* ---- Sending ---- */

#if (defined(__x86_64__) || defined(__aarch64__)) && defined(__LP64__) && !defined(__CYGWIN__)
#define OBJRT_HAS_MSGSEND 1

/* Sends a message. Cast this to the method's true type, as for an IMP:
 *
 *     typedef double (*Scale)(objrt_id, objrt_SEL, double);
 *     Scale scale = (Scale)objrt_msgSend;
 *
 * A send to nil gives zero, and leaves a struct that is returned in memory unwritten:
 * nothing says how large that is. */
void objrt_msgSend(void);

/* The same, with a `struct objrt_super *` in place of the receiver. */
void objrt_msgSendSuper(void);

/* For a struct that is returned in memory: on x86-64, one of more than 16 bytes. */
#if defined(__x86_64__)
void objrt_msgSend_stret(void);
void objrt_msgSendSuper_stret(void);
#else
#define objrt_msgSend_stret objrt_msgSend
#define objrt_msgSendSuper_stret objrt_msgSendSuper
#endif
#endif

/* The portable way to send: returns a function, never NULL, to call once with
 * this receiver and selector. For nil it does as objrt_msgSend does; on targets
 * without that, it gives zero only as an integer or a pointer. */
objrt_IMP objrt_msg_lookup(objrt_id receiver, objrt_SEL selector);
objrt_IMP objrt_msg_lookup_super(const struct objrt_super *to, objrt_SEL selector);

/* ---- Errors ---- */

typedef void (*objrt_ErrorHandler)(const char *message);

/* Sets what a failed send calls, and returns the handler before. NULL, the
 * default, prints the message and aborts.
 *
 * If the handler returns, the send gives zero. A struct that is returned in
 * memory is cleared only if a method, a declaration or methodSignatureForSelector:
 * has given its type. Otherwise, as for an unrecognized selector, it is unwritten. */
objrt_ErrorHandler objrt_setErrorHandler(objrt_ErrorHandler handler);

/* Why a function last refused on this thread, or NULL if none has. The text
 * lasts until the next refusal. */
const char *objrt_lastError(void);

/* ---- Objects ---- */

/* A new object, which the caller owns, from the constructor or `Default` of the
 * nearest Rust class. Nil if that needs arguments, or `extraBytes` is not 0. */
objrt_id objrt_class_createInstance(objrt_Class cls, size_t extraBytes);
objrt_id objrt_retain(objrt_id object);

/* The last release sends `dealloc`, if one has been added, and then frees the object. */
void objrt_release(objrt_id object);

/* For a class, its metaclass. */
objrt_Class objrt_object_getClass(objrt_id object);

/* ---- Selectors ---- */

objrt_SEL objrt_sel_registerName(const char *name);

/* "<null selector>" for NULL. */
const char *objrt_sel_getName(objrt_SEL selector);

/* ---- Classes ---- */

/* Nil if no class has the name, or if several do. */
objrt_Class objrt_getClass(const char *name);

/* "" for Nil. */
const char *objrt_class_getName(objrt_Class cls);
objrt_Class objrt_class_getSuperclass(objrt_Class cls);
objrt_BOOL objrt_class_isMetaClass(objrt_Class cls);

/* Whether instances have a method, once the resolver has had its turn. Only a
 * missing method makes this run +initialize. */
objrt_BOOL objrt_class_respondsToSelector(objrt_Class cls, objrt_SEL selector);

/* A new class and its metaclass; with no superclass, a root. Nil if the name is
 * taken or is no identifier, or `extraBytes` is not 0. */
objrt_Class objrt_allocateClassPair(objrt_Class superclass, const char *name, size_t extraBytes);

/* Lets objrt_getClass find the class. */
void objrt_registerClassPair(objrt_Class cls);

/* ---- Methods ---- */

/* The method, inherited or not, once the resolver has had its turn. */
objrt_Method objrt_class_getInstanceMethod(objrt_Class cls, objrt_SEL selector);
objrt_Method objrt_class_getClassMethod(objrt_Class cls, objrt_SEL selector);

/* Adds a method, which may override an inherited one. `types` is the encoding of
 * `imp`, such as "q@:d". NO if this very class has the method, or the encoding is
 * malformed or differs from what is declared or inherited.
 *
 * Safe Rust may call `imp` with any values of those types, for as long as the
 * process lives. Supplying it vouches for that.
 *
 * A `dealloc` has the types "v@:", and ends by sending `dealloc` to super. */
objrt_BOOL objrt_class_addMethod(objrt_Class cls, objrt_SEL selector, objrt_IMP imp,
                                 const char *types);

/* Adds the method or replaces it, and returns the implementation that this very
 * class had, if any. When replacing, `types` may be NULL. */
objrt_IMP objrt_class_replaceMethod(objrt_Class cls, objrt_SEL selector, objrt_IMP imp,
                                    const char *types);

objrt_SEL objrt_method_getName(objrt_Method method);
const char *objrt_method_getTypeEncoding(objrt_Method method);

/* The implementation, without any hooks. One with Rust-only types can be
 * installed elsewhere, but calling it is an error. */
objrt_IMP objrt_method_getImplementation(objrt_Method method);

/* Returns the implementation before. `imp` has the method's types. */
objrt_IMP objrt_method_setImplementation(objrt_Method method, objrt_IMP imp);

/* Swaps them at one stroke, unless either does not fit the other's class and types. */
void objrt_method_exchangeImplementations(objrt_Method a, objrt_Method b);

/* ---- Logging ---- */

/* Starts or stops writing a line for each message to msgSends-<pid>, in $TMPDIR or /tmp. */
void objrt_instrumentObjcMessageSends(objrt_BOOL on);

#ifdef __cplusplus
}
#endif

#ifdef OBJRT_OBJC_NAMES

typedef objrt_id id;
typedef objrt_Class Class;
typedef objrt_SEL SEL;
typedef objrt_IMP IMP;
typedef objrt_Method Method;
typedef objrt_BOOL BOOL;

#define YES true
#define NO false
#define nil ((id)0)
#define Nil ((Class)0)

#define objc_super objrt_super
#define objc_msgSend objrt_msgSend
#define objc_msgSendSuper objrt_msgSendSuper
#define objc_msgSend_stret objrt_msgSend_stret
#define objc_msgSendSuper_stret objrt_msgSendSuper_stret
#define objc_msg_lookup objrt_msg_lookup
#define objc_msg_lookup_super objrt_msg_lookup_super
#define objc_retain objrt_retain
#define objc_release objrt_release
#define objc_getClass objrt_getClass
#define objc_allocateClassPair objrt_allocateClassPair
#define objc_registerClassPair objrt_registerClassPair
#define object_getClass objrt_object_getClass
#define sel_registerName objrt_sel_registerName
#define sel_getName objrt_sel_getName
#define class_createInstance objrt_class_createInstance
#define class_getName objrt_class_getName
#define class_getSuperclass objrt_class_getSuperclass
#define class_isMetaClass objrt_class_isMetaClass
#define class_respondsToSelector objrt_class_respondsToSelector
#define class_getInstanceMethod objrt_class_getInstanceMethod
#define class_getClassMethod objrt_class_getClassMethod
#define class_addMethod objrt_class_addMethod
#define class_replaceMethod objrt_class_replaceMethod
#define method_getName objrt_method_getName
#define method_getTypeEncoding objrt_method_getTypeEncoding
#define method_getImplementation objrt_method_getImplementation
#define method_setImplementation objrt_method_setImplementation
#define method_exchangeImplementations objrt_method_exchangeImplementations
#define instrumentObjcMessageSends objrt_instrumentObjcMessageSends

#endif /* OBJRT_OBJC_NAMES */
#endif /* OBJRT_H */
