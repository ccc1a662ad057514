// How a generated function of any family but the sparse one gets its input. It
// draws sizes, describes its arrays, has them placed, and calls its kernel:
//
//   long n = draw_length();
//   struct array arrays[] = {{F64, VALUES, .high = n}, {F64, VALUES, .high =
//   n}}; place(arrays, 2); kernel_7(n, arrays[0].base, arrays[1].base);
//   finish(arrays, 2);
//
// A call often has the sizes and keys of the one before, so that schedules are
// reused. Values and overlaps are drawn anew each time.

#ifndef SPWAVE_TEST_FUZZ_DENSE_H
#define SPWAVE_TEST_FUZZ_DENSE_H

#include "driver.h"

#include <setjmp.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// No length is greater. The generator relies on this to keep sums in range.
enum { MAX_LENGTH = 4000 };

enum type { I8, U8, I16, U16, I32, U32, I64, U64, F32, F64 };

enum content {
  VALUES, // Finite reals, mostly near 1, or integers in [least, most].
  BENIGN, // Reals between 0.1 and 1.2.
  EDGES,  // Reals with ties, zeros of both signs and NaNs, or any integers.
  KEYS,   // Integers in [least, most], in runs, clusters or at random.
  STARTS, // Integers that ascend from 0 to no more than `most`.
};

struct array {
  enum type type;
  enum content content;
  int clique;       // Arrays with the same one, unless that is 0, may overlap.
  long low, high;   // The valid subscripts, both included.
  long least, most; // Of its integers.
  long used, pitch; // About how much is used, and of that how much is one row.
  void *base;       // Element 0. If it is given, it is that of a static array.

  // For dense.c alone.
  struct array *host; // The array in whose block this one lies.
  long shift;         // Of `base` from that of the host.
  long first, count;  // The elements of a host's block.
  void *block;
};

// Whether to take a choice that is made one time in `times`, but never in the
// first two calls.
int unkind(int times);

long draw(long least, long most);
long draw_length(void);
long draw_size(long least, long most);
long draw_pitch(long row, int may_be_negative);

void place(struct array *arrays, int count);
void note_arrays(const struct array *arrays, int count);
void finish(struct array *arrays, int count);

// Leaves the kernel by a jump.
extern jmp_buf after_kernel;
_Noreturn void escape(void);

// Gives each of the keys in [0, buckets) a slice, with `width` places for each
// time that it occurs among the first `length` elements of `keys[0..sites)`.
// The slices may be out of order or overlap. All lie in [0, T + buckets + 2],
// where T is `width * sites * length`.
void set_cursors(struct array *cursors, long buckets, struct array *keys,
                 int sites, long length, int width, int downwards);

// Makes the first `length` keys a permutation, in which one may be repeated.
void set_permutation(struct array *keys, long length);

// Says where each of `count` rows starts, in [0, count * pitch]. Rows may be
// out of order, repeated or overlapping, even if the sizes are as before.
void draw_rows(long *starts, long count, long pitch);

#endif
