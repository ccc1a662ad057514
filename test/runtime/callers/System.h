//===- System.h - Sparse matrices and vectors for tests -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_RUNTIME_CALLERS_SYSTEM_H
#define SPWAVE_TEST_RUNTIME_CALLERS_SYSTEM_H

#include <cstdint>
#include <vector>

namespace spwave::test {

/// A compressed matrix and two vectors. Repeated sweeps keep X finite.
struct System {
  /// The neighbours of each point of a \p Side by \p Side grid.
  static System grid(int Side);
  /// Unsymmetric, with unsorted rows, empty rows and repeated entries.
  static System random(int Rows, uint64_t Seed);

  int rows() const { return static_cast<int>(X.size()); }

  std::vector<int> Start = {0}, Index;
  std::vector<double> Values, B, X;
};

} // namespace spwave::test

#endif // SPWAVE_TEST_RUNTIME_CALLERS_SYSTEM_H
