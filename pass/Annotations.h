//===- Annotations.h - Obeys spwave.h and the choice of functions ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The functions of spwave.h are empty, and the functions that options name may
/// be inlined. So both are looked at before any optimization. What they say of
/// a loop is kept in its metadata, and the user's assumptions about data become
/// calls of the runtime.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_ANNOTATIONS_H
#define SPWAVE_PASS_ANNOTATIONS_H

#include "pass/Options.h"

#include "llvm/IR/PassManager.h"

namespace spwave {

/// Running it twice does no harm.
class AnnotationsPass : public llvm::PassInfoMixin<AnnotationsPass> {
public:
  explicit AnnotationsPass(Options Chosen) : Chosen(std::move(Chosen)) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
  /// An assumption counts even in a file that is not optimized.
  static bool isRequired() { return true; }

private:
  Options Chosen;
};

/// Refuses \p L if it is excluded, or is not among those that are asked for.
llvm::Error checkWanted(const llvm::Loop &L, const Options &Chosen);

/// Refuses \p K if it would take an excluded loop onto other threads.
llvm::Error checkInnerLoopsWanted(const Kernel &K);

} // namespace spwave

#endif // SPWAVE_PASS_ANNOTATIONS_H
