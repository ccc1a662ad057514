//===- Invariance.h - Which values change from iteration to iteration -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_LEGALITY_INVARIANCE_H
#define SPWAVE_ANALYSIS_LEGALITY_INVARIANCE_H

#include "llvm/ADT/SmallPtrSet.h"
#include <map>

namespace llvm {
class Instruction;
class Loop;
class ScalarEvolution;
class Value;
} // namespace llvm

namespace spwave {

/// How the values in a loop depend on its iteration.
class Invariance {
public:
  Invariance(const llvm::Loop &L, llvm::ScalarEvolution &SE);

  bool varies(const llvm::Value *V) const { return Varying.contains(V); }
  /// Whether \p V depends on an index that is loaded anew in each iteration.
  bool isIndirect(llvm::Value *V) const { return involves(V, Loaded); }
  /// The same, where the index is an integer and not a pointer.
  bool isIndexed(llvm::Value *V) const { return involves(V, LoadedNumbers); }

  /// Whether the address of such an index is itself indirect.
  bool isDoublyIndirect(llvm::Value *V) const {
    return involves(V, LoadedTwice);
  }

private:
  using ValueSet = llvm::SmallPtrSet<const llvm::Value *, 32>;

  void spread(const llvm::Instruction &From, ValueSet &Set) const;
  void spreadFromLoads(const ValueSet &Addresses, ValueSet &Set,
                       bool OfPointers = true) const;
  bool involves(llvm::Value *V, const ValueSet &Set) const;

  const llvm::Loop &L;
  llvm::ScalarEvolution &SE;
  ValueSet Varying, Loaded, LoadedNumbers, LoadedTwice;
};

/// Keeps each loop's Invariance, for as long as its function does not change.
/// An interpreter has hundreds of loops that all ask about one huge parent.
class InvarianceCache {
public:
  explicit InvarianceCache(llvm::ScalarEvolution &SE) : SE(SE) {}

  const Invariance &of(const llvm::Loop &L) {
    return Known.try_emplace(&L, L, SE).first->second;
  }
  llvm::ScalarEvolution &evolution() const { return SE; }

private:
  llvm::ScalarEvolution &SE;
  std::map<const llvm::Loop *, Invariance> Known;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_LEGALITY_INVARIANCE_H
