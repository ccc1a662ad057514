//===- kernels.h - What device code and the runtime share -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The C interface of a SPWAVE_DEVICE executor. The runtime divides a call into
/// *levels* of independent *items*, and a kernel gives each item a thread.
///
/// A kernel computes with the host's addresses, and shifts each just before it
/// loads or stores. So pointers compare, subtract and are stored as on the
/// host.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_KERNELS_H
#define SPWAVE_RUNTIME_KERNELS_H

#include "runtime/abi.h"

// NOLINTBEGIN(modernize-*, readability-identifier-naming): this header is C.

/// What the items of a loop are.
enum spwave_item_kind {
  SPWAVE_LISTED_ROWS, ///< Positions in spwave_launch::order.
  SPWAVE_ROWS,        ///< Iterations.
  /// Step t of row i is item i * spwave_launch::steps + t.
  SPWAVE_STEPS,
  /// Rows, each of which runs its step in the column that the level stands for.
  SPWAVE_COLUMNS,
};

/// The items from `first` on, which are independent of each other.
typedef struct spwave_level {
  uint64_t first, count;
} spwave_level;

/// An item's words on the tape lie so many apart, with those of its neighbours
/// in between. So the threads of a warp read one stretch of memory.
enum { SPWAVE_TAPE_PITCH = 32 };

/// The arguments of one call. It lies in device memory, as does all that it
/// points to.
typedef struct spwave_launch {
  /// Only `env`, `trips`, `bases`, `recurrences`, `records` and `rows` are set.
  /// The pointers in the environment and the bases are the host's.
  spwave_call call;
  /// What takes an address on the host to the device: one for each base, and
  /// one more for SPWAVE_NO_ARRAY.
  const int64_t *shifts;
  const spwave_level *levels;
  const uint32_t *order;
  uint64_t steps; ///< The most in any row.
  uint32_t *tape;
  uint32_t *starts; ///< Where on the tape each item's words begin.
  /// Set by an item that cannot do just what the original loop would.
  uint64_t gave_up;
} spwave_launch;

/// Runs levels [first, end). If those are several, it must be launched as one
/// block of threads, which then wait for each other after each.
typedef void spwave_kernel(spwave_launch *launch, uint64_t first, uint64_t end);

#define SPWAVE_RUN_KERNEL "spwave_run"
#define SPWAVE_PACK_KERNEL "spwave_pack"

typedef struct spwave_kernels {
  uint32_t items; ///< A spwave_item_kind.
  uint32_t skew;  ///< See spwave_tile.
  uint32_t env_bytes, row_bytes;
  /// A power of two, at most 8, that divides each store's address and size.
  uint64_t store_bytes;
  /// For each of spwave_launch::shifts, nonzero if `run` uses that array. Any
  /// other it reads from the tape, or leaves to the host.
  const uint32_t *uses;
  const char *ptx; ///< Defines the kernels for NVIDIA's GPUs, by those names.
  spwave_kernel *run; ///< This and the next are for the host device.
  /// Null, or copies what the items read of the SPWAVE_ON_TAPE arrays to the
  /// tape. Given no tape, it stores the number of each item's words in
  /// `starts`.
  spwave_kernel *pack;
} spwave_kernels;
// NOLINTEND(modernize-*, readability-identifier-naming)

#endif // SPWAVE_RUNTIME_KERNELS_H
