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
///     if (trips >= loop.min_trips) {
///       spwave_call call = {env, trips, bases, scalars};
///       spwave_enter(&loop, &call);     // may run the executor
///     }
///     original loop, from the state in env;
///     spwave_leave(&call), if it was entered;
///
///     executor: while ((task = spwave_next_task(worker))) run *task;
///
/// The executor runs every iteration but the last. The original loop resumes at
/// that one, and so computes whatever the code after the loop needs.
///
/// A *tiled* loop needs no dependence graph. It compares `size` and not `trips`
/// with `min_trips`, and its tasks list tiles and not iterations. If it has no
/// `resume`, the executor runs the last iteration too.
///
/// The runtime serves one version of this interface, and runs the loops of any
/// other serially. No function here throws, or changes errno or the
/// floating-point environment other than as the loop itself would.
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

enum { SPWAVE_ABI_VERSION = 12 };

//===-- Memory ------------------------------------------------------------===//

/// The addresses from `low` up to but excluding `high`.
typedef struct spwave_range {
  uintptr_t low, high;
} spwave_range;

/// What an access means to the runtime.
enum spwave_role {
  SPWAVE_READ,    ///< Reads data, which the loop may also write.
  SPWAVE_WRITE,   ///< Writes data.
  SPWAVE_FIXED,   ///< Was moved by the compiler, so the loop must not write it.
  SPWAVE_INDEX,   ///< Decides addresses: must not be written, and is hashed.
  SPWAVE_SCRATCH, ///< Spans a work array, of which each thread gets a copy.
  SPWAVE_PROMOTED, ///< Is kept in a register, so nothing else may touch it.
  /// Like scratch, but each iteration is to write before it reads.
  SPWAVE_PRIVATE,
  /// Memory that each iteration allocates and frees. Its "base" is its size.
  SPWAVE_TEMPORARY,
  /// The replay's stores to one array, which the executor leaves alone. The
  /// next access stands for what the replay reads of it before that.
  SPWAVE_REPLAYED,
};

enum spwave_access_flag {
  /// Index data that the loop might not read, even if all lower stages are as
  /// they were. It is probed before it is hashed.
  SPWAVE_SPECULATIVE = 1,
  /// The direct inspector finds every dependence through this array.
  SPWAVE_DIRECT = 2,
  /// Accesses to this array conflict only if they report the same segment.
  SPWAVE_SEGMENTED = 4,
  /// Signed integers that must not decrease, from the lowest address that any
  /// access with the same `property` and array reads to the highest.
  SPWAVE_ASCENDING = 8,
  /// Reads another field of its array's elements than any write to that array.
  SPWAVE_APART = 16,
  /// The packed executor reads this array from the tape.
  SPWAVE_ON_TAPE = 32,
  /// Only spwave_loop_info::inspect_row finds where it falls.
  SPWAVE_BY_ROW = 64,
  /// A private array that not every iteration may write. The executor marks
  /// each byte that it writes with a nonzero one, spwave_scratch::bytes higher.
  SPWAVE_MARKED = 128,
  /// Scratch that spwave_loop_info::audit follows.
  SPWAVE_AUDITED = 256,
  /// Index data that is SPWAVE_APART only if a trace finds no write to it.
  SPWAVE_INTERLEAVED = 512,
  /// Is made in the step in which it is reported. Any other may be made later.
  SPWAVE_IN_STEP = 1024,
  /// A replayed array of which the executor reads an image.
  SPWAVE_SETTLED = 2048,
};

/// The array of accesses that have no base pointer of their own, such as those
/// through a table of row pointers. Its base is address zero.
#define SPWAVE_NO_ARRAY UINT32_MAX

/// One load or store in the loop, or all that it touches in an inner loop.
typedef struct spwave_access {
  uint32_t role;    ///< A spwave_role.
  uint32_t array;   ///< An index into spwave_call::bases, or SPWAVE_NO_ARRAY.
  uint32_t granule; ///< A power of two that should divide address and size.
  uint32_t flags;   ///< A set of spwave_access_flag.
  /// Which index data this access reads is decided by lower stages alone.
  uint32_t stage;
  /// Nonzero if only `granule` out of every `stride` bytes are index data, or
  /// the pointers of a table.
  uint32_t stride;
  uint32_t property; ///< An index into spwave_loop_info::properties.
  /// In an affine nest, zero or one more than the index of an earlier access
  /// that reads a *table* of pointers. This one's extent counts from each.
  uint32_t table;
  /// What each granule of a scratch array holds between iterations.
  uint64_t clean;
} spwave_access;

/// Two arrays that have no dependences between them if their bases are equal.
typedef struct spwave_array_pair {
  uint32_t written, read;
} spwave_array_pair;

/// One thread's stand-in for the `bytes` bytes at address `original`.
typedef struct spwave_scratch {
  void *copy;
  uintptr_t original;
  uint64_t bytes;
} spwave_scratch;

//===-- Calls -------------------------------------------------------------===//

/// Iterations [begin, end). If they can be suspended, each is a *row* that runs
/// only the steps of its main inner loop which lie in the given columns. Step t
/// of row i is in column t + skew * i.
typedef struct spwave_tile {
  uint64_t begin, end, first_column, end_column;
  void *records; ///< Those of its iterations.
} spwave_tile;

/// One execution of a loop. It lives on the caller's stack.
typedef struct spwave_call {
  // The caller sets these.
  void *env;      ///< The loop's inputs and state, opaque to the runtime.
  uint64_t trips; ///< At least one.
  /// For a tiled loop, the trips times those of inner loops where known.
  uint64_t size;
  const uintptr_t *bases;
  /// The inputs, other than bases, that decide addresses.
  const uint64_t *scalars;

  // The runtime sets these.
  /// A row of num_recurrences values for each iteration and one more. The first
  /// is zero, and the inspection of an iteration fills in the next.
  uint64_t *recurrences;
  /// An iteration's *record* has what its serial part needs, in record_bytes or
  /// log_bytes. If the loop is tiled, each tile says where its records are.
  void *records;
  uint64_t log_bytes;
  const spwave_tile *tiles;
  uint64_t num_tiles;
  void *rows;     ///< row_bytes for each iteration.
  void *partials; ///< partial_bytes for each tile.
  /// For the packed executor, the parts of the tape that its tasks list.
  const spwave_range *segments;

  /// If the loop is replayed, its log and then an image of each array.
  /// The log starts with a 64-bit offset for each iteration, to the values that
  /// this takes from it. An image stands for the array's base.
  const char *const *supplied;

  uint64_t reserved[20]; ///< The runtime's own.
} spwave_call;

//===-- Inspectors --------------------------------------------------------===//

typedef struct spwave_tally {
  uint32_t edges; ///< From the first iteration inspected through this one.
  uint32_t work;  ///< An estimate of this iteration's memory accesses.
} spwave_tally;

/// Where one thread's direct inspector puts its findings.
typedef struct spwave_inspection {
  /// For each access that is SPWAVE_INDEX or has no array, the addresses that
  /// it may touch without a call to spwave_admit.
  const spwave_range *windows;
  /// An edge is the distance from an iteration to another, earlier or later,
  /// that conflicts with it.
  int32_t *edges;
  uint64_t edge_capacity;
  spwave_tally *tallies; ///< One for each iteration inspected.
  uint64_t steps_left;   ///< Counts down once for each inner iteration.
  /// Set to one more than the index of a property that does not hold. Edges and
  /// segments then mean nothing.
  uint64_t refuted;
  /// For each access, what it has touched that is not yet
  /// recorded. Ends compare as signed numbers, and an empty hull has the
  /// highest `low` and the lowest `high`. The runtime clears and records them.
  spwave_range *hulls;
} spwave_inspection;

/// How the direct inspector, a replay or an audit ended.
enum spwave_verdict {
  SPWAVE_INSPECTED,
  SPWAVE_EXITS_EARLY, ///< An iteration leaves the loop, or would trap.
  SPWAVE_STOPPED,     ///< It ran out of steps, or the runtime refused.
  SPWAVE_OVERFLOWS,   ///< Indices are not as every inspector assumes.
  SPWAVE_LEAVES_DIRT, ///< An iteration does not reset all that it fills.
  SPWAVE_UNSETTLED,   ///< An iteration changes a pinned element.
};

/// Notes that an access touched addresses in [low, high), if there are any.
SPWAVE_EXPORT void spwave_record(spwave_inspection *findings, uint32_t access,
                                 uintptr_t low, uintptr_t high);
/// Records an access's hull, makes that [low, high) and moves its window there.
/// Returns zero if it cannot.
SPWAVE_EXPORT int spwave_admit(spwave_inspection *findings, uint32_t access,
                               uintptr_t low, uintptr_t high);
/// Adds [low, high) to an access's hull, after spwave_admit if it is not within
/// the window. Returns zero if that fails.
SPWAVE_EXPORT int spwave_extend(spwave_inspection *findings, uint32_t access,
                                uintptr_t low, uintptr_t high);
/// Enlarges spwave_inspection::links. Returns zero if it cannot.
SPWAVE_EXPORT int spwave_grow_edges(spwave_inspection *findings);

typedef struct spwave_tracer {
  const uint8_t *wanted; ///< For each access, whether to report it.
  /// Told that the iteration being traced touches [low, high), if not empty.
  void (*report)(struct spwave_tracer *tracer, uint32_t access, uintptr_t low,
                 uintptr_t high, int64_t segment);
  uint64_t steps; ///< Counts up as each step begins. See SPWAVE_HAS_STEPS.
} spwave_tracer;

/// One thread's audit of the `count` elements at address `original`.
typedef struct spwave_audit {
  uintptr_t original;
  uint64_t count;
  /// For each element and then for any stray one, whether it is filled.
  uint32_t *filled;
  /// For each, UINT32_MAX until it is read or reset. Then it is twice the
  /// number of that iteration, plus one unless the first use was a reset.
  uint32_t *firsts;
} spwave_audit;

//===-- Replays -----------------------------------------------------------===//

/// What a replay knows of an element.
enum spwave_state { SPWAVE_UNKNOWN, SPWAVE_FETCHED, SPWAVE_STORED };

/// A replay's stand-in for the `count` elements at address `original`.
typedef struct spwave_shadow {
  uintptr_t original;
  uint64_t count;
  char *values;
  uint8_t *states; ///< A spwave_state for each.
  /// In a settled array, nonzero for each that the executor is to read.
  uint8_t *pins;
} spwave_shadow;

typedef struct spwave_replay {
  spwave_shadow *shadows; ///< One for each SPWAVE_REPLAYED access, in order.
  /// Where the next value is logged, and the last place at which one fits.
  char *log, *log_limit;
  /// Has a word for each of spwave_loop_info::num_carried, from one iteration
  /// to the next.
  uint64_t *carried;
} spwave_replay;

// These return zero if they cannot do as they are asked.

/// Widens a shadow over the element at `address`.
SPWAVE_EXPORT int spwave_cover(spwave_replay *replay, uint32_t shadow,
                               uintptr_t address);
/// Copies an element that is covered from the program's memory.
SPWAVE_EXPORT int spwave_fetch(spwave_replay *replay, uint32_t shadow,
                               uint64_t element);
/// Pins the elements in [low, high).
SPWAVE_EXPORT int spwave_pin(spwave_replay *replay, uint32_t shadow,
                             uintptr_t low, uintptr_t high);
SPWAVE_EXPORT int spwave_grow_log(spwave_replay *replay);

//===-- Executors ---------------------------------------------------------===//

/// What the row inspector reports to, in the order of the iteration.
typedef struct spwave_row spwave_row;

/// Notes a read or a write of [low, high), which may be empty. Returns zero if
/// the inspector is to return. It loads index data only after noting the read.
SPWAVE_EXPORT int spwave_touch(spwave_row *row, uint32_t access,
                               uint32_t writes, uintptr_t low, uintptr_t high);

/// Ends the way of a branch that is being followed, if any, and begins another
/// unless the ways have met. An iteration may take any one of them.
SPWAVE_EXPORT void spwave_branch(spwave_row *row, uint32_t branch,
                                 uint32_t begins);

/// Precedes each step of a row that may be suspended there, so that its work
/// arrays may then hold anything.
SPWAVE_EXPORT void spwave_suspend(spwave_row *row);

typedef struct spwave_worker spwave_worker;

/// Iterations for one thread to run in the order given. There may be none.
typedef struct spwave_task {
  const uint32_t *begin, *end;
  /// If nonzero, spwave_next_part is due before the step of that number,
  /// counted from one.
  uint64_t steps;
  /// If nonzero, it must skip each update that is outside spwave_get_owned.
  uint32_t is_shared;
} spwave_task;

enum spwave_executor_kind {
  SPWAVE_IN_PLACE, ///< Reads the arrays where they are.
  SPWAVE_PACKED,   ///< Reads some of them from a tape.
  SPWAVE_DEVICE,   ///< Runs on a GPU. See runtime/kernels.h.
};

/// A *tape* is a copy of what iterations read, in the order in which they do.
/// Each of its entries starts with the 32-bit numbers of its iterations. The
/// first of those has the entry's form from bit SPWAVE_FORM_SHIFT up.
enum spwave_form {
  SPWAVE_NARROW = 1,   ///< Indices are 16-bit offsets.
  SPWAVE_IN_LANES = 2, ///< It has SPWAVE_LANES independent iterations, not one.
};
enum { SPWAVE_NUM_FORMS = 4, SPWAVE_FORM_SHIFT = 30, SPWAVE_LANES = 4 };

typedef struct spwave_packing {
  /// For each form, null or a function that completes the entry whose numbers
  /// are at `entry`, and returns its end. It returns null if that would be past
  /// `limit`, if the lanes branch differently, or if an index is not narrow.
  char *(*pack[SPWAVE_NUM_FORMS])(const spwave_call *call, char *entry,
                                  const char *limit);
  /// The offsets in spwave_call::env of the inputs that decide what is copied.
  const spwave_range *inputs;
  uint64_t num_inputs;
} spwave_packing;

/// One way to run a loop's iterations. The runtime chooses among a loop's.
typedef struct spwave_executor {
  uint64_t kind; ///< A spwave_executor_kind.
  /// Runs one thread's tasks. It keeps nothing from one to the next, so that it
  /// can return for a signal's sake and be called again. Null for a device.
  void (*run)(const spwave_call *call, spwave_worker *worker);
  const spwave_packing *packing;        ///< Null unless it is SPWAVE_PACKED.
  const struct spwave_kernels *kernels; ///< Null unless it is SPWAVE_DEVICE.
} spwave_executor;

/// Marks the previous task done and waits until the next may start. Returns
/// null when the executor is to return.
SPWAVE_EXPORT const spwave_task *spwave_next_task(spwave_worker *worker);
/// Marks the steps so far done, and waits until the next may start. Returns in
/// how many steps it is due again, or zero if the call has been given up.
SPWAVE_EXPORT uint64_t spwave_next_part(spwave_worker *worker);
/// One for each SPWAVE_SCRATCH, SPWAVE_PRIVATE or SPWAVE_TEMPORARY access, in
/// order.
SPWAVE_EXPORT const spwave_scratch *spwave_get_scratch(spwave_worker *worker);
/// For each array with a SPWAVE_WRITE access, in order, what a thread may
/// update.
SPWAVE_EXPORT const spwave_range *spwave_get_owned(spwave_worker *worker);
/// The window on a histogram that a tile is to update.
SPWAVE_EXPORT spwave_scratch *
spwave_get_histogram(spwave_worker *worker, uint64_t tile, uint32_t array);
/// Moves a window's contents to where it covers the bin at `address` too.
/// Returns zero if it cannot.
SPWAVE_EXPORT int spwave_widen(spwave_scratch *window, uintptr_t address);
/// Takes the nonzero errno that an iteration left, and clears it. Any number
/// that ascends in serial order may stand for the iteration.
SPWAVE_EXPORT void spwave_note_errno(spwave_worker *worker, uint64_t iteration);
/// Gives up the call. The thread then returns from the executor.
SPWAVE_EXPORT void spwave_roll_back(spwave_worker *worker);

//===-- Tiled loops -------------------------------------------------------===//

/// How the integers of a histogram are updated.
enum spwave_operation {
  SPWAVE_ADD,
  SPWAVE_AND,
  SPWAVE_OR,
  SPWAVE_XOR,
  SPWAVE_SIGNED_MIN,
  SPWAVE_SIGNED_MAX,
  SPWAVE_UNSIGNED_MIN,
  SPWAVE_UNSIGNED_MAX,
};

/// An array that is written through cursors. While a cursor holds the value c,
/// the loop may write bytes [low, high) from bases[array] + pitch * c.
typedef struct spwave_fill {
  int64_t array, pitch, low, high;
} spwave_fill;

/// What a call of an affine nest needs. Each number starts as zero.
typedef struct spwave_nest_shape {
  uint64_t steps; ///< The most in any row.
  uint64_t log_bytes;
  /// For each SPWAVE_BY_ROW access, how far it moves from one row to the next.
  int64_t *pitches;
} spwave_nest_shape;

/// What is known of a tiled loop at compile time.
typedef struct spwave_tiling {
  uint32_t cost; ///< Estimated cycles for each unit of spwave_call::size.
  /// Nonzero if a row depends on those above it, in its own column and before.
  uint32_t pipelined;
  uint32_t skew;
  /// The executor is fastest on multiples of these many rows and columns.
  uint32_t row_lanes, column_lanes;
  uint32_t row_bytes; ///< Nonzero if rows can be suspended.
  uint32_t partial_bytes;
  uint32_t num_histograms; ///< An array of cursors counts as one.
  uint32_t bin_bytes, bin_operation;
  int32_t cursor_step; ///< 1 or -1 if the bins are cursors, else 0.
  uint32_t num_fills;
  /// A *tally* is an array that only `fold` touches, at addresses that only the
  /// executor finds. A tile's partials start with a spwave_range for each.
  uint64_t num_tallies;
  const spwave_fill *fills;
  /// Finds the extent of each access, or returns zero if the subscripts are not
  /// as the compiler assumed. If this is null, the direct inspector finds the
  /// extents, and has one tally for its whole range.
  uint32_t (*bound)(const spwave_call *call, spwave_range *extents,
                    spwave_nest_shape *shape);
  /// Counts in `window` how often iterations [begin, end) move each cursor.
  /// Returns zero if it cannot.
  uint32_t (*count)(const spwave_call *call, spwave_scratch *window,
                    uint64_t begin, uint64_t end);
} spwave_tiling;

//===-- Loops -------------------------------------------------------------===//

enum spwave_loop_flag {
  SPWAVE_MAY_ROLL_BACK = 1,   ///< The executor may call spwave_roll_back.
  SPWAVE_SETS_ERRNO = 2,      ///< The executor may call spwave_note_errno.
  SPWAVE_SUMMARISED = 4,      ///< Inspection need not visit every address.
  SPWAVE_INDEPENDENT = 8,     ///< Has dependences only if its arrays overlap.
  SPWAVE_TILED = 16,          ///< spwave_loop_info::tiling is there.
  SPWAVE_WRITES_NOTHING = 32, ///< And has no exits: only its start is checked.
  SPWAVE_MAY_NOT_END = 64,    ///< Nothing is known to bound an inner loop.
  /// The executor and the traced inspector count *steps*: the rounds of those
  /// inner loops that have loops of their own.
  SPWAVE_HAS_STEPS = 128,
  /// What it reads of a written element goes only into that element. Such an
  /// *update* may be left to the thread that owns the element.
  SPWAVE_ONLY_UPDATES = 256,
  /// The direct inspector need not run the loops within a step.
  SPWAVE_SKIPS_ROWS = 512,
};

/// A function that the executor has inlined, and of which the linker keeps any
/// one file's copy. That file may have been compiled with other flags.
typedef struct spwave_helper {
  const void *address;
  /// Stands shortly before a copy that computes what the executor does.
  uint64_t stamp;
} spwave_helper;

/// What is known of a loop at compile time.
typedef struct spwave_loop_info {
  // Every version starts with these three.
  uint32_t abi_version;
  uint32_t flags; ///< A set of spwave_loop_flag.
  const char *function;

  const char *file;
  uint32_t line;
  uint32_t copy; ///< Tells apart the loops of one function that share a line.
  uint64_t id;   ///< What a profile knows it by.
  /// Null, or a word that a module's loops share, and that it passes to
  /// spwave_unload_module. Initially null. The runtime's own.
  void **module;

  // What it touches.
  const spwave_access *accesses;
  const spwave_array_pair *in_place;
  uint32_t num_accesses, num_in_place, num_scalars, num_recurrences;
  uint32_t num_carried, num_bases;
  /// Zero, or the size of spwave_call::env. Then `trace` and `audit` also work
  /// on copies of the index data, which they find through spwave_call::bases.
  uint64_t env_bytes;

  // How it is inspected.
  const char *const *properties; ///< What `inspect` verifies, in words.
  /// Null, or the *replay*: the part of one iteration that computes indices. It
  /// is called for each in turn, before any other inspector, and is otherwise
  /// like the direct one.
  uint32_t (*replay)(const spwave_call *call, spwave_inspection *findings,
                     spwave_replay *replay, uint64_t iteration);
  /// The direct inspector. Records where the accesses of iterations [begin,
  /// end) fall, and returns a spwave_verdict. Writes no program memory and
  /// never faults.
  uint32_t (*inspect)(const spwave_call *call, spwave_inspection *findings,
                      uint64_t begin, uint64_t end);
  /// The traced inspector. Reports each wanted access of one iteration. May be
  /// called only after the whole loop has been inspected.
  void (*trace)(const spwave_call *call, spwave_tracer *tracer,
                uint64_t iteration);
  /// Null, or checks that iterations [begin, end) reset all that they fill. It
  /// takes one spwave_audit for each SPWAVE_AUDITED access, returns a
  /// spwave_verdict, and may be called when `trace` may.
  uint32_t (*audit)(const spwave_call *call, const spwave_audit *audits,
                    uint64_t begin, uint64_t end);
  /// The row inspector, or null. Reports the SPWAVE_BY_ROW accesses of one
  /// iteration. Those of any other are the same, but for their pitches.
  void (*inspect_row)(const spwave_call *call, spwave_row *row,
                      uint64_t iteration);

  // How it is run.
  const spwave_tiling *tiling;
  const spwave_executor *executors; ///< One of them is SPWAVE_IN_PLACE.
  const spwave_helper *helpers;
  uint32_t num_executors, num_helpers;
  uint64_t record_bytes;
  /// Runs the serial part of iterations [begin, end), which follow those of the
  /// call before. Null if there is no such part.
  void (*fold)(const spwave_call *call, void *records, uint64_t begin,
               uint64_t end);
  /// Advances the state in `env` to the last iteration, once the executor and
  /// `fold` have run the others.
  void (*resume)(const spwave_call *call);
} spwave_loop_info;

/// A loop's static, writable descriptor. The runtime may change it at any time.
typedef struct spwave_loop {
  // Every version starts with these two.
  uint64_t min_trips; ///< Initially one.
  const spwave_loop_info *info;

  /// Initially zero. A call with fewer trips only decrements `*countdown`,
  /// unless that runs out. So a report can sample such calls.
  uint64_t short_trips;
  int64_t *countdown;
  void *state; ///< Initially null. The runtime's own.
} spwave_loop;

/// Returns nonzero if the executor has run, and `resume` after it. Otherwise
/// memory is as it was.
SPWAVE_EXPORT int spwave_enter(spwave_loop *loop, spwave_call *call);
/// Ends a call. May be skipped when the original loop leaves by a side exit.
SPWAVE_EXPORT void spwave_leave(spwave_call *call);
/// Returns nonzero if an input can be loaded ahead of the loop. Otherwise the
/// caller runs the original loop and calls nothing else.
SPWAVE_EXPORT int spwave_can_load(spwave_loop *loop, const void *address,
                                  uint64_t bytes);

/// Each file lists the ids of its loops in an ELF note of this owner and type,
/// so that a report can name those that never ran.
#define SPWAVE_NOTE_OWNER "SpWave"
enum { SPWAVE_NOTE_IDS = 1 };

//===-- The rest of the program -------------------------------------------===//

// These serve spwave_fix, spwave_unfix and spwave_release_schedules.
SPWAVE_EXPORT void spwave_begin_promise(const void *start, uint64_t bytes,
                                        const char *name);
SPWAVE_EXPORT void spwave_end_promise(const void *start);
SPWAVE_EXPORT void spwave_clear_cache(void);

/// A module calls it before its code goes. Returns once the runtime is running
/// none of the inspectors on its own.
SPWAVE_EXPORT void spwave_unload_module(void **module);

/// The functions by which a program may confine itself.
enum spwave_request {
  SPWAVE_SYSCALL,
  SPWAVE_PRCTL,
  SPWAVE_UNSHARE,
  SPWAVE_CONFINE, ///< Whatever its arguments.
};

/// Precedes each call of one, with its first two arguments or zeros.
SPWAVE_EXPORT void spwave_announce(uint32_t request, uint64_t first,
                                   uint64_t second);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, readability-identifier-naming)

#endif // SPWAVE_RUNTIME_ABI_H
