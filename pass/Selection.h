//===- Selection.h - Which loops of a function are tried ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The choice among the depths of a nest. An outer loop starts its threads less
/// often than an inner one, so it is tried first, and those inside it if it is
/// refused. Where only the trip counts can tell which depth is the cheaper,
/// both are transformed, and the runtime chooses by measuring.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_SELECTION_H
#define SPWAVE_PASS_SELECTION_H

#include "analysis/kernel/Refusal.h"
#include "analysis/legality/Candidates.h"
#include "analysis/legality/Invariance.h"
#include "pass/Options.h"
#include "llvm/IR/PassManager.h"

namespace spwave {

/// The loop metadata of a loop that has an executor.
constexpr const char *TransformedTag = "spwave.transformed";

struct Candidate {
  /// Why a loop is looked at, given what has become of the loop around it.
  enum Interest : uint8_t {
    Any,
    Sparse,  ///< It is part of a row, and too short to matter if it is dense.
    Standby, ///< It takes over if the dense nest around it has too few rows.
  };

  llvm::Loop &L;
  LoopKind Kind;
  Interest Why;
};

/// Whether SpWave may change the body of \p F.
bool mayChange(const llvm::Function &F);

class LoopSelector {
public:
  LoopSelector(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses,
               bool BeforeLinkTime);

  std::optional<Candidate> next();
  /// Refuses \p C for what shows without a kernel.
  llvm::Error checkEligible(const Candidate &C, const Options &Chosen) const;
  /// Queues the loops inside \p C that are candidates all the same.
  void accept(const Candidate &C, const Kernel &K);
  /// Queues the loops inside \p C. Returns whether the user should hear of it.
  bool reject(const Candidate &C, Reason Why);
  /// Must follow each change to the function's instructions.
  void forget() { Varying.reset(); }

private:
  bool isColdByCounts(const llvm::Loop &L) const;
  template <typename Loops> void add(Loops &&Inner, Candidate::Interest Why) {
    for (llvm::Loop *L : Inner)
      Pending.emplace_back(L, Why);
  }

  llvm::Function &F;
  llvm::FunctionAnalysisManager &Analyses;
  bool BeforeLinkTime;
  llvm::SmallVector<std::pair<llvm::Loop *, Candidate::Interest>> Pending;
  std::optional<InvarianceCache> Varying;
};

} // namespace spwave

#endif // SPWAVE_PASS_SELECTION_H
