//===- LoopCopy.h - A private copy of a loop ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The user's function is not touched until its loop has been accepted. All
/// preparation happens in a copy, which has no calls left but pure ones, no
/// switches, no exception handling, and every loop in simplified form. Its
/// header starts with a State marker. Its entry block is the loop's preheader.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_LOOPCOPY_H
#define SPWAVE_TRANSFORMS_LOOPCOPY_H

#include "analysis/Kernel.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

#include "llvm/Support/Error.h"

namespace llvm {
class DominatorTree;
class Loop;
} // namespace llvm

namespace spwave {

struct LoopCopy {
  llvm::BasicBlock *header() const {
    return Body->getEntryBlock().getSingleSuccessor();
  }
  /// Whether \p V comes from outside, where it may have been loaded.
  bool mayBeLoadedBefore(const llvm::Value *V) const;

  TemporaryFunction Body;
  /// What each argument stands for. A PHI of the header means its first value.
  llvm::SmallVector<llvm::Value *> LiveIns;
};

/// \p Dense is as in Kernel.
llvm::Expected<LoopCopy> copyLoop(const llvm::Loop &L,
                                  const llvm::DominatorTree &Dominators,
                                  bool Dense);

/// Whether \p V adds a constant to a pointer. Such a value is computed again
/// where it is needed, so that the fields of an object have one base.
bool isFieldAddress(const llvm::Value *V);

/// What a region of code needs from before it.
struct Imports {
  /// Notes that the region uses \p V, which is defined before it.
  void add(llvm::Value *V);

  bool Dense;
  /// Local variables of which the region gets its own.
  llvm::SmallPtrSet<llvm::Value *, 4> Locals = {};
  llvm::SetVector<llvm::Value *> Passed = {};
  /// Computed again inside. Each comes after its operands.
  llvm::SetVector<llvm::Instruction *> Repeated = {};
  unsigned Visits = 0;
};

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_LOOPCOPY_H
