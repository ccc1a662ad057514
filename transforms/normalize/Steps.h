//===- Steps.h - The normalizations that Outline.cpp applies --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_NORMALIZE_STEPS_H
#define SPWAVE_TRANSFORMS_NORMALIZE_STEPS_H

#include "transforms/normalize/LoopCopy.h"

namespace llvm {
class LoopInfo;
class ScalarEvolution;
class SCEVExpander;
} // namespace llvm

namespace spwave {

/// Turns the arrays that an iteration allocates for itself into allocas, which
/// stay where they are. All other allocations become opaque.
llvm::Error localizeAllocations(LoopCopy &Copy);

/// Moves those allocas before \p L. An array whose size varies gets a fixed
/// one, and an exit for when that is too small.
void hoistTemporaries(const llvm::Loop &L);

/// See Kernel::Directions.
llvm::SmallVector<llvm::Value *, 2> findDirections(const llvm::Loop &Outermost,
                                                   llvm::ScalarEvolution &SE);

/// Gives a trip count to each loop that steps by an input until it meets its
/// bound. Returns \p Valid, and that they all do meet it.
llvm::Value *countDirectedLoops(const llvm::Loop &Outermost,
                                llvm::SCEVExpander &Expander,
                                llvm::Value *Valid);

/// Returns a condition, computed before \p L, under which it still does what
/// the original loop does.
llvm::Value *hoistInvariants(LoopCopy &Copy, llvm::Loop &L,
                             const llvm::DominatorTree &Dominators);

/// Keeps in a register what \p L updates at a fixed address, such as
/// `solver->norm`. LLVM may not, since another access might overlap it. Here
/// the runtime checks that none does, from a load that has no uses and carries
/// PromotedTag. The State marker gains the address, the first value and the
/// current value of each. Returns how many there are.
unsigned promoteScalars(LoopCopy &Copy, llvm::Loop &L,
                        llvm::DominatorTree &Dominators);

struct TripCount {
  llvm::Value *Trips = nullptr;  ///< An i64 in the preheader.
  llvm::Value *Size = nullptr;   ///< The same, for spwave_call::size.
  llvm::Value *Rounds = nullptr; ///< See Kernel.
  uint64_t UnitCost = 0;         ///< The same.
  /// Blocks that do not leave the loop early in any of those iterations.
  llvm::SmallVector<llvm::BasicBlock *> Counted;
};

llvm::Expected<TripCount> emitTripCount(const LoopCopy &Copy,
                                        const llvm::Loop &L,
                                        const llvm::LoopInfo &Loops,
                                        llvm::SCEVExpander &Expander,
                                        bool Dense);

/// Adds a PHI that numbers the iterations of \p L, and replaces all others in
/// the header that are a function of it. That a value can be loaded again is a
/// guess, which is checked in \p Valid, before the loop, or by a marker if that
/// is null.
llvm::PHINode *numberIterations(LoopCopy &Copy, const llvm::Loop &L,
                                llvm::SCEVExpander &Expander,
                                llvm::Value **Valid);

/// Replaces the counters of \p L by functions of \p Number, which is its
/// iteration's number and is defined at the top of its header.
void replaceCounters(const llvm::Loop &L, llvm::SCEVExpander &Expander,
                     llvm::Instruction &Number);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_NORMALIZE_STEPS_H
