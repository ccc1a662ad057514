//===- Record.h - What the executor saves for the replay ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// See analysis/dataflow/Carried.h. Each iteration has one record, with a
/// member for each value that its serial part needs.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_LOWERING_RECORD_H
#define SPWAVE_TRANSFORMS_LOWERING_RECORD_H

#include "analysis/plan/Plan.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace spwave {

class Record {
public:
  explicit Record(const Plan &P);

  /// Empty for a log, whose length is known only at run time.
  llvm::StructType *type() const { return Layout; }
  /// For a log, where each value is saved, and the bytes that it takes.
  llvm::SmallVector<std::pair<llvm::BasicBlock *, uint64_t>> entries() const;

  // These change the copy of the kernel that \p Map leads to.

  /// Fills in the record at \p Address, and erases the serial part.
  void save(llvm::ValueToValueMapTy &Map, llvm::Value *Address) const;
  /// Makes the serial part take its operands from the record at \p Address.
  void restore(llvm::ValueToValueMapTy &Map, llvm::Value *Address) const;

private:
  /// A value, and the instruction before which it is saved and restored.
  using Member = std::pair<llvm::Value *, llvm::Instruction *>;

  /// Calls \p Use for each member, with its address and a builder at its place.
  void forEachMember(
      llvm::ValueToValueMapTy &Map, llvm::Value *Address,
      llvm::function_ref<void(llvm::IRBuilderBase &, Member, llvm::Value *)>
          Use) const;

  const CarriedScalars &Carried;
  llvm::SetVector<Member> Members;
  llvm::StructType *Layout;
};

/// The partial results of one tile: a spwave_range for each tally, and then a
/// member for each reduced scalar.
llvm::StructType *partialsType(const Plan &P);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_LOWERING_RECORD_H
