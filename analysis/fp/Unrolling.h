//===- Unrolling.h - What LLVM may yet do to a loop -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A model of when the unroller, the peeler and the vectorizer give iterations
/// code of their own. Its bounds are above LLVM's thresholds for any target.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_FP_UNROLLING_H
#define SPWAVE_ANALYSIS_FP_UNROLLING_H

namespace llvm {
class Instruction;
class Loop;
class LoopInfo;
class PHINode;
class ScalarEvolution;
} // namespace llvm

namespace spwave {

/// Whether the count of \p L is so low that no loop may be left of it.
bool mayUnrollFully(const llvm::Loop &L, llvm::ScalarEvolution &SE,
                    bool MayVectorize = true);

/// The innermost loop around \p I that is sure to be left, if any.
const llvm::Loop *remainingLoopAround(const llvm::Instruction &I,
                                      const llvm::LoopInfo &Loops,
                                      llvm::ScalarEvolution &SE);

/// Whether a profile shows that \p L has few iterations.
bool isShortByProfile(const llvm::Loop &L);

/// Whether a variable or a comparison may stop changing after a few iterations.
bool settlesEarly(const llvm::Loop &L, llvm::ScalarEvolution &SE);

/// The unroller puts the odd iterations last if some counter has such a start.
bool startsFromLiteral(const llvm::Loop &L);

/// Whether the vectorizer cannot take \p L, whatever it would gain.
bool setsErrno(const llvm::Loop &L);

/// The same. A variable of \p L goes through a truncation or a remainder on its
/// way to the next iteration, as in modular arithmetic, so it is no reduction.
bool hasRecurrence(const llvm::Loop &L);

/// Whether the unroller or the vectorizer may put several iterations of \p L
/// side by side.
bool mayRepeatBody(const llvm::Loop &L);

/// Whether \p Phi may come back to its start, as a sign that alternates does,
/// or a variable that swaps places with another.
bool mayCycle(llvm::PHINode &Phi, const llvm::Loop &L);

/// Whether \p I takes the lowest bits of a counter, as `i % 4` does. In each
/// copy of an unrolled body, those are a constant.
bool isPeriodic(llvm::Instruction &I, llvm::ScalarEvolution &SE);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_FP_UNROLLING_H
