//===- Record.h - What the executor saves for the replay ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// See analysis/Carried.h. Each iteration has one record, with a member for
/// each value that its tail needs.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_RECORD_H
#define SPWAVE_TRANSFORMS_RECORD_H

#include "analysis/Plan.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace spwave {

class Record {
public:
  explicit Record(const Plan &P);

  llvm::StructType *type() const { return Layout; }
  /// The record of \p Iteration, among \p Records.
  llvm::Value *address(llvm::IRBuilderBase &B, llvm::Value *Records,
                       llvm::Value *Iteration) const {
    return B.CreateInBoundsGEP(Layout, Records, Iteration, "record");
  }

  // These change the copy of the kernel that \p Map leads to.

  /// Fills in the record at \p Address, and erases the tail.
  void save(llvm::ValueToValueMapTy &Map, llvm::Value *Address) const;
  /// Makes the tail take its operands from the record at \p Address.
  void restore(llvm::ValueToValueMapTy &Map, llvm::Value *Address) const;

private:
  /// A value, and the instruction before which it is saved and restored.
  using Member = std::pair<llvm::Value *, llvm::Instruction *>;

  const CarriedScalars &Carried;
  llvm::SetVector<Member> Members;
  llvm::StructType *Layout;
};

/// The partial results of one tile, with a member for each folded reduction.
llvm::StructType *partialsType(const Plan &P);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_RECORD_H
