//===- SameBits.h - Makes all copies of a loop round alike ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM optimizes the original loop and each copy of it apart, and does to one
/// what it does not do to another. These are the transformations after SpWave's
/// extension point that can change a value:
///
/// - Folding.cpp: InstSimplify folds `a * b + c`, and ConstantFolding a call of
///   libm. SimplifyLibCalls replaces pow. The vectorizers call a vector
///   library.
/// - Contraction.cpp: the DAG and machine combiners fuse a product into a sum.
/// - Extrema.cpp: the vectorizers swap the operands of fmin and fmax, and the
///   constant folder orders their zeros otherwise than x86 does.
/// - Recurrences.cpp: the loop vectorizer regroups a sum under a pragma, and
///   splits `a * b + c` in a sum that it keeps in order.
/// - Any pass may do what a fast-math flag allows.
///
/// The rest keep every value. Among them are sqrt, fmod and the roundings,
/// which are exact; division by a power of two; the symmetries of sin, cos,
/// tan, sinh, cosh and erf; and the merging of sin and cos, from glibc 2.36 on.
///
/// A rule asks what the loop would compute without SpWave. If that is certain,
/// the copies are *pinned* to it. If not, the loop stays serial. An operation
/// with fast-math flags has no one result to agree with, so it is pinned alike
/// in the original loop and in the copies, and the program has one answer.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_FP_SAMEBITS_H
#define SPWAVE_ANALYSIS_FP_SAMEBITS_H

#include "analysis/fp/FloatTarget.h"
#include "analysis/fp/LateConstants.h"
#include "analysis/fp/Pin.h"
#include "analysis/fp/Vectorizers.h"

#include <map>

namespace spwave {

/// Serves the loops of one function.
class SameBits {
public:
  SameBits(const Compilation &Around, llvm::FunctionAnalysisManager &Analyses)
      : Around(Around), Analyses(Analyses) {}

  /// No loop of the function may have been versioned yet.
  llvm::Expected<Pins> choosePins(const llvm::Loop &L);
  /// Must follow each change to the instructions of \p F.
  void forget(llvm::Function &F) { Constants.erase(&F); }

private:
  class Walk;

  const LoopHeaders &vectorizedLoops(llvm::Function &F);

  Compilation Around;
  llvm::FunctionAnalysisManager &Analyses;
  llvm::DenseMap<llvm::Function *, LoopHeaders> Vectorized;
  std::map<llvm::Function *, LateConstants> Constants;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_FP_SAMEBITS_H
