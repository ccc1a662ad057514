// What the generated loops, the makers of their input and the driver share.

#ifndef SPWAVE_TEST_FUZZ_DRIVER_H
#define SPWAVE_TEST_FUZZ_DRIVER_H

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef float f32;
typedef double f64;

struct input;

struct loop {
  unsigned long seed;
  long (*run)(struct input *);
};

// The generated file defines this. It ends with a null function.
extern const struct loop loops[];

// Makes an input, runs the loop, and notes all that it could have changed.
// sparse.c and dense.c each define this.
long call_loop(const struct loop *loop, int call);

// A random number in [0, limit), from the given state or from the loop's own.
int below_from(u64 *state, int limit);
int below(int limit);

// These add to the hash of a call, which the compiler cannot see.
void note(long value);
void note_real(double value);
void note_errno(void);

#endif
