// The loop of rows/harness.rs, in C. Each row prints its name, a tab, and nanoseconds.

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

typedef uint64_t u64;

enum { SAMPLES = 16, SAMPLE_NS = 5000000 };

static const char *filter = "";
static volatile u64 sink;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

#if defined(__x86_64__)
#define PLACE(offset) __asm__ volatile(".p2align 6\n.fill " #offset ", 1, 0x90")
#else
#define PLACE(offset)
#endif

#define RUN(name, offset, Subject, ...) \
    __attribute__((noinline)) static double name##_##offset(void *subject, u64 rounds) { \
        u64 x = rounds; \
        double start = now(); \
        PLACE(offset); \
        for (u64 turn = 0; turn < rounds; turn++) { \
            void *opaque = subject; \
            __asm__ volatile("" : "+r"(opaque) : : "memory"); \
            Subject it = (Subject)opaque; \
            (void)it; \
            __VA_ARGS__; \
        } \
        double elapsed = now() - start; \
        sink = x; \
        return elapsed; \
    }

typedef double (*Run)(void *subject, u64 rounds);

// Defines the workload `name`. Its statement sees `it`, `turn` and the running value `x`.
#define WORKLOAD(name, Subject, ...) \
    RUN(name, 0, Subject, __VA_ARGS__) \
    RUN(name, 16, Subject, __VA_ARGS__) \
    RUN(name, 32, Subject, __VA_ARGS__) \
    RUN(name, 48, Subject, __VA_ARGS__) \
    static const Run name[] = {name##_0, name##_16, name##_32, name##_48};

static void row(const char *name, const Run placements[4], void *subject) {
    if (!strstr(name, filter)) return;
    // The first round may fill caches.
    placements[0](subject, 1);
    u64 rounds = 1;
    while (placements[0](subject, rounds) < SAMPLE_NS) rounds *= 2;
    double best = 1e18;
    for (int sample = 0; sample < SAMPLES; sample++) {
        double elapsed = placements[sample % 4](subject, rounds);
        if (elapsed < best) best = elapsed;
    }
    printf("%s\t%f\n", name, best / rounds);
}

#define EIGHT(each, prefix) \
    each(prefix##0) each(prefix##1) each(prefix##2) each(prefix##3) \
    each(prefix##4) each(prefix##5) each(prefix##6) each(prefix##7)
#define SIXTY_FOUR(each) \
    EIGHT(each, a) EIGHT(each, b) EIGHT(each, c) EIGHT(each, d) \
    EIGHT(each, e) EIGHT(each, f) EIGHT(each, g) EIGHT(each, h)
