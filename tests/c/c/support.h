/* What the C halves of the tests share. */

#define OBJRT_OBJC_NAMES
#include <objrt.h>

#include <stdint.h>
#include <string.h>

/* Panics. The test binary defines it. */
void check_failed(const char *file, int line, const char *condition);

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
#define CHECK_TEXT(text, expected) CHECK(strcmp(text, expected) == 0)

/* That `call` gives nil, NULL or NO, for a reason that contains `why`. */
#define CHECK_REFUSED(call, why) (CHECK(!(call)), CHECK(strstr(objrt_lastError(), why)))

/* That `send` reaches the error handler with a message that contains `why`. */
#define CHECK_FAILS(send, why) (expect_failure(), (void)(send), CHECK(strstr(failure(), why)))

void expect_failure(void);
const char *failure(void);

#define SELECTOR(name) sel_registerName(#name)

/* Hides which function it is, or GCC would warn of the cast. */
IMP opaque(IMP function);

/* objc_msgSend, with this result and these parameters. */
#define SEND(result, ...) ((result (*)(id, __VA_ARGS__))opaque(objc_msgSend))

id new_object(const char *class_name);
Class new_class(const char *superclass_name, const char *name);

typedef struct { double x, y; } Point;
typedef struct { int32_t count; float weight; double total; } Tally;
typedef struct { int64_t cells[5]; double scale; } Row;
