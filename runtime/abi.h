//===- abi.h - What generated code and the runtime share ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The C interface between code that the pass emits and libspwave_rt. A
/// transformed loop runs this protocol, with iterations numbered from zero in
/// their serial order:
///
///     if (trips < loop.min_trips) { original loop; }
///     else {
///       spwave_call call = {env, trips, bases, scalars};
///       if (spwave_enter(&loop, &call)) __kmpc_fork_call(executor, &call);
///       else original loop;
///       spwave_leave(&call);
///     }
///
///     executor: worker = spwave_join(call, thread);
///               while ((task = spwave_next_task(worker))) run *task;
///
/// Objects compiled against one version keep working: a later version may
/// append fields and functions, and may not change any. No function here
/// throws, or changes errno or the floating-point environment other than as the
/// loop itself would.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_ABI_H
#define SPWAVE_RUNTIME_ABI_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming): this header is C.
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SPWAVE_EXPORT __attribute__((visibility("default")))

enum { SPWAVE_ABI_VERSION = 1 };

/// What an access means to the runtime.
enum spwave_role {
  SPWAVE_READ,  ///< Reads data, which the loop may also write.
  SPWAVE_WRITE, ///< Writes data.
  SPWAVE_FIXED, ///< Was moved by the compiler, so the loop must not write it.
  SPWAVE_INDEX, ///< Decides addresses: must not be written, and is hashed.
};

/// The array of accesses that have no base pointer of their own, such as those
/// through a table of row pointers. Its base is address zero.
#define SPWAVE_NO_ARRAY UINT32_MAX

/// One load or store in the loop.
typedef struct spwave_access {
  uint32_t role;    ///< A spwave_role.
  uint32_t array;   ///< An index into spwave_call::bases, or SPWAVE_NO_ARRAY.
  uint32_t granule; ///< A power of two that should divide address and size.

  // The remaining fields describe the fingerprint of a SPWAVE_INDEX access.

  /// What the access reads is decided by accesses of lower stages alone, unless
  /// it is speculative.
  uint32_t stage;
  /// Nonzero if the serial loop might not read what the survey reads, or what
  /// an earlier survey read. Such memory is probed first.
  uint32_t speculative;
  /// Nonzero if only `bytes` out of every `stride` bytes are index data.
  uint32_t stride;
  uint32_t bytes;
} spwave_access;

/// Two arrays that have no dependences between them if their bases are equal.
typedef struct spwave_array_pair {
  uint32_t written, read;
} spwave_array_pair;

/// The addresses from `low` up to but excluding `high`.
typedef struct spwave_range {
  uintptr_t low, high;
} spwave_range;

/// Totals from the first iteration of a survey to the end of another.
typedef struct spwave_tally {
  uint32_t links, work;
} spwave_tally;

/// Where one thread's survey puts its findings.
typedef struct spwave_survey {
  /// For each access that is SPWAVE_INDEX or has no array, the addresses that
  /// it may touch without a call to spwave_admit.
  const spwave_range *windows;
  /// A link is the distance from an iteration to another, earlier or later,
  /// that conflicts with it.
  int32_t *links;
  uint64_t link_capacity;
  spwave_tally *tallies; ///< One for each iteration surveyed.
  uint64_t work_limit;   ///< Work counts accesses and inner iterations.
} spwave_survey;

/// How a survey ended.
enum spwave_verdict {
  SPWAVE_SURVEYED,
  SPWAVE_EXITS_EARLY, ///< An iteration leaves the loop by a side exit.
  SPWAVE_UNREADABLE,  ///< spwave_admit refused.
  SPWAVE_OVER_LIMIT,  ///< Too much work, or spwave_grow_links refused.
};

typedef struct spwave_tracer {
  const uint8_t *wanted; ///< For each access, whether to report it.
} spwave_tracer;

/// What is known of a loop at compile time.
typedef struct spwave_loop_info {
  uint32_t abi_version;
  uint32_t line;
  const char *function;
  const char *file;
  const spwave_access *accesses;
  const spwave_array_pair *in_place;
  uint32_t num_accesses;
  uint32_t num_in_place;
  uint32_t num_arrays;
  uint32_t num_scalars;
  /// Nonzero if the survey links all conflicting iterations, provided that
  /// different arrays do not overlap.
  uint64_t direct;
  /// Records where the accesses of iterations [begin, end) fall, and returns a
  /// spwave_verdict. Writes no program memory and never faults.
  uint32_t (*survey)(const void *env, spwave_survey *survey, uint64_t begin,
                     uint64_t end);
  /// Reports each wanted access of one iteration to spwave_trace. May be called
  /// only after the whole loop has been surveyed.
  void (*trace)(const void *env, spwave_tracer *tracer, uint64_t iteration);
} spwave_loop_info;

/// A loop's static, writable descriptor.
typedef struct spwave_loop {
  uint64_t min_trips; ///< Initially zero. Read with a relaxed atomic load.
  void *state;        ///< Initially null. The runtime's own.
  const spwave_loop_info *info;
} spwave_loop;

/// One execution of a loop. It lives on the caller's stack.
typedef struct spwave_call {
  const void *env; ///< The loop's inputs, opaque to the runtime.
  uint64_t trips;
  const uintptr_t *bases;
  /// The inputs, other than bases, that decide addresses.
  const uint64_t *scalars;
  uint64_t reserved[16]; ///< The runtime's own.
} spwave_call;

/// Iterations for one thread to run in the order given. Never empty.
typedef struct spwave_task {
  const uint32_t *begin, *end;
} spwave_task;

typedef struct spwave_worker spwave_worker;

/// Returns nonzero if the executor is to run in place of the original loop.
SPWAVE_EXPORT int spwave_enter(spwave_loop *loop, spwave_call *call);
/// Ends a call. May be skipped when the original loop leaves by a side exit.
SPWAVE_EXPORT void spwave_leave(spwave_call *call);
/// Returns nonzero if an input can be loaded ahead of the loop. Otherwise the
/// caller runs the original loop and calls nothing else.
SPWAVE_EXPORT int spwave_can_load(spwave_loop *loop, const void *address,
                                  uint64_t bytes);

/// Called once by each thread of the executor's team.
SPWAVE_EXPORT spwave_worker *spwave_join(spwave_call *call, int32_t thread);
/// Marks the previous task done and waits until the next may start. Returns
/// null when the thread has no more to do.
SPWAVE_EXPORT const spwave_task *spwave_next_task(spwave_worker *worker);

/// Notes that an access touched addresses in [low, high), if there are any.
SPWAVE_EXPORT void spwave_record(spwave_survey *survey, uint32_t access,
                                 uintptr_t low, uintptr_t high);
/// Moves an access's window over [low, high). Returns zero if it cannot.
SPWAVE_EXPORT int spwave_admit(spwave_survey *survey, uint32_t access,
                               uintptr_t low, uintptr_t high);
/// Enlarges spwave_survey::links. Returns zero if it cannot.
SPWAVE_EXPORT int spwave_grow_links(spwave_survey *survey);
/// Reports that the iteration being traced touches [low, high).
SPWAVE_EXPORT void spwave_trace(spwave_tracer *tracer, uint32_t access,
                                uintptr_t low, uintptr_t high);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, readability-identifier-naming)

#endif // SPWAVE_RUNTIME_ABI_H
