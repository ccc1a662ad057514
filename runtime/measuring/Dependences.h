//===- Dependences.h - What a trace says of a loop's variables --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The trace is replayed on a table of each written location's last writer and
/// readers. A location belongs to the variable through which it was first
/// written.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_MEASURING_DEPENDENCES_H
#define SPWAVE_RUNTIME_MEASURING_DEPENDENCES_H

#include "runtime/probes.h"
#include <map>
#include <span>

namespace spwave::rt {

struct TraceRecord {
  /// The event that starts an iteration.
  static constexpr uint32_t Iteration = UINT32_MAX;

  uint32_t Event, Bytes;
  uintptr_t Address;
};

struct Finding {
  /// In order of how much they stand in the way. docs/reference.md has their
  /// meanings.
  enum Kind : uint8_t {
    Independent,
    Private,
    Reset,
    Reduction,
    FloatingReduction,
    Output,
    Anti,
    Flow,
    Call,
  };

  Kind What = Independent;
  /// The places of two accesses that conflict, the earlier first.
  uint32_t From = 0, To = 0;
  uint32_t Distance = 0; ///< The fewest iterations between any such two.
  /// It is one number, not an array, and so could be tabulated beforehand.
  bool IsScalar = false;
};

struct Dependences {
  /// Keeps the worse finding of each variable, and the longer trace's figures.
  void merge(const Dependences &Other);

  uint64_t Iterations = 0, Accesses = 0;
  /// The accesses of all iterations, over those of the longest chain that must
  /// keep its order for the sake of arrays.
  double Parallelism = 0;
  /// By the name of a variable that is written, or of a function that is not
  /// traced.
  std::map<uint32_t, Finding> ByName;
};

/// \p Trace starts with an iteration. Throws std::bad_alloc.
Dependences findDependences(std::span<const TraceRecord> Trace,
                            std::span<const spwave_event> Events);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_MEASURING_DEPENDENCES_H
