/*===- spwave.h - Optional ways to steer SpWave -------------------*- C -*-===*\
|*
|* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
|*
|*===----------------------------------------------------------------------===*|
|*
|* No program needs this header. Its functions are empty: the plugin gives them
|* their meaning, and without it they compile to nothing and need no library.
|*
|*     void solve(const struct csr *a, const double *b, double *x) {
|*       SPWAVE_FIX_IN_SCOPE(a->rowptr, a->n + 1);
|*       SPWAVE_FIX_IN_SCOPE(a->col, a->rowptr[a->n]);
|*       while (!converged(a, b, x))
|*         sweep(a, b, x);
|*     }
|*
\*===----------------------------------------------------------------------===*/

#ifndef SPWAVE_H
#define SPWAVE_H

/* NOLINTBEGIN: this header is C. */
#include <stddef.h>

/* The plugin knows each function by a name that C++ does not mangle. */
#ifdef __clang__
#define SPWAVE_MARKER_(name, parameters)                                       \
  static __inline__ void name parameters __asm__(#name ".marker")              \
      __attribute__((always_inline, unused));                                  \
  static __inline__ void name parameters
#else
#define SPWAVE_MARKER_(name, parameters)                                       \
  static __inline__ __attribute__((always_inline)) void name parameters
#endif

/** Keeps every loop of the calling function serial, wherever it is inlined. */
SPWAVE_MARKER_(spwave_exclude_function, (void)) {}

/** Keeps serial the innermost loop that holds this call, the loops inside that
 *  one, and those around it. */
SPWAVE_MARKER_(spwave_exclude_loop, (void)) {}

/** Frees all cached schedules and work space. Loops are inspected anew. */
SPWAVE_MARKER_(spwave_release_schedules, (void)) {}

/** Promises that `bytes` bytes at `start` are neither changed nor freed until
 *  spwave_unfix(start), so that loops need not check them before each call. A
 *  broken promise gives wrong results. SPWAVE_CHECK_PROMISES=1 finds it, and
 *  calls it `name`. Promises may nest and overlap. */
SPWAVE_MARKER_(spwave_fix,
               (const void *start, size_t bytes, const char *name)) {
  (void)start;
  (void)bytes;
  (void)name;
}

/** Ends the latest promise at `start`. If the file that made it was compiled
 *  with the plugin, this one must be too. */
SPWAVE_MARKER_(spwave_unfix, (const void *start)) { (void)start; }

/** Promises that `count` elements of `array` are fixed. */
#define SPWAVE_FIX(array, count)                                               \
  spwave_fix(array, (size_t)(count) * sizeof *(array), SPWAVE_NAME_(#array))

/** A declaration that makes the same promise until the end of its scope. */
#define SPWAVE_FIX_IN_SCOPE(array, count)                                      \
  const void *SPWAVE_PASTE_(spwave_promise_, __COUNTER__)                      \
      __attribute__((cleanup(spwave_leave_scope_), unused)) =                  \
          spwave_enter_scope_(array, (size_t)(count) * sizeof *(array),        \
                              SPWAVE_NAME_(#array))

/* The rest is not for direct use. */

#define SPWAVE_QUOTE_(text) #text
#define SPWAVE_TEXT_(macro) SPWAVE_QUOTE_(macro)
#define SPWAVE_NAME_(array) array " (" __FILE__ ":" SPWAVE_TEXT_(__LINE__) ")"
#define SPWAVE_JOIN_(left, right) left##right
#define SPWAVE_PASTE_(left, right) SPWAVE_JOIN_(left, right)

static __inline__ __attribute__((always_inline, unused))
const void *spwave_enter_scope_(const void *start, size_t bytes,
                                const char *name) {
  spwave_fix(start, bytes, name);
  return start;
}

static __inline__ __attribute__((always_inline, unused)) void
spwave_leave_scope_(const void **start) {
  spwave_unfix(*start);
}
/* NOLINTEND */

#endif /* SPWAVE_H */
