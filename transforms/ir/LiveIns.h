//===- LiveIns.h - What outlined code needs from before it ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Code that moves to a function of its own is passed the values that it uses.
/// Some are computed again inside instead, so that analysis sees how they are
/// related: the addresses of fields, and for a dense loop `n - 1` beside `n`.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_IR_LIVEINS_H
#define SPWAVE_TRANSFORMS_IR_LIVEINS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace spwave {

/// Whether \p V adds a constant to a pointer. Such a value is computed again
/// where it is needed, so that the fields of an object have one base.
bool isFieldAddress(const llvm::Value *V);

struct LiveInSet {
  /// Notes that the code uses \p V, which is defined before it.
  void add(llvm::Value *V);

  bool Dense;
  /// Local variables of which the code gets its own.
  llvm::SmallPtrSet<llvm::Value *, 4> Locals = {};
  llvm::SetVector<llvm::Value *> Passed = {};
  /// Computed again inside. Each comes after its operands.
  llvm::SetVector<llvm::Instruction *> Repeated = {};
  unsigned Visits = 0;
};

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_IR_LIVEINS_H
