//===- Summaries.h - Helpers that are not inlined ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// See analysis/kernel/Summary.h. An inlined helper can be vectorized with the
/// loop, run in lanes and be rolled back. So a helper is summarised only if the
/// loop would otherwise grow too large, or if its body is in another file.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_NORMALIZE_SUMMARIES_H
#define SPWAVE_TRANSFORMS_NORMALIZE_SUMMARIES_H

#include "analysis/fp/Pin.h"
#include "analysis/kernel/Kernel.h"

#include <map>

namespace spwave {

/// Serves the copy of one loop.
class Summariser {
public:
  /// With its helpers inlined, a loop may have so many instructions.
  static constexpr uint64_t MaxSparse = 3000, MaxDense = 12000;

  /// \p Chosen is as for copyLoop.
  Summariser(llvm::Function &Copy, const Pins *Chosen, uint64_t MaxSize);

  /// Tags \p Call as summarised, if it should and can be.
  bool keep(llvm::CallBase &Call);

  /// Puts the summaries before their calls. No pass may simplify the copy
  /// afterwards, since a summary's loads do not see its helper's stores.
  void insertAll();

private:
  struct Summary {
    TemporaryFunction Body;
    uint64_t Cost = 0;
    bool SetsErrno = false;
    /// It uses an array that it is not passed, which might have to be private.
    bool NamesArrays = false;
  };

  uint64_t inlinedSize(llvm::Function &F);
  static std::optional<Summary> summarise(llvm::Function &Helper);

  llvm::Function &Copy;
  const Pins *Chosen;
  llvm::DenseMap<llvm::Function *, uint64_t> Sizes;
  std::map<llvm::Function *, std::optional<Summary>> Known;
  uint64_t Total, MaxSize;
};

/// Whatever may throw is opaque, and so never runs in generated code.
void dropExceptionHandling(llvm::Function &F);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_NORMALIZE_SUMMARIES_H
