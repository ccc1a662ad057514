//===- Coarsener.h - Fewer edges for tiny iterations ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The edges of a loop over faces take more memory than its data, and longer to
/// schedule than dozens of its calls. So iterations that depend on one shortly
/// before them are joined into *runs*. Each waits only for the one before, and
/// the first of a run for the ends of all runs that any of them needs. That
/// implies every true dependence, and leaves two stretches for each run.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_GRAPH_COARSENER_H
#define SPWAVE_RUNTIME_GRAPH_COARSENER_H

#include "runtime/abi.h"
#include <span>
#include <vector>

namespace spwave::rt {

class Coarsener {
public:
  /// For a loop of \p Size iterations. A run has at most \p Length.
  Coarsener(uint32_t Size, uint32_t Length) : Length(Length) {
    EndOfRun.reserve(Size);
  }

  /// Rewrites the next block, which is as for Graph::setBlock. All its edges
  /// must lead to earlier iterations.
  void coarsen(std::vector<int32_t> &Edges, std::span<spwave_tally> Tallies);

private:
  uint32_t Length;
  /// For each iteration so far, the last one of its run.
  std::vector<uint32_t> EndOfRun;
  std::vector<int32_t> Result;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_GRAPH_COARSENER_H
