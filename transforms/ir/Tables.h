//===- Tables.h - Constants of the runtime's structures ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_IR_TABLES_H
#define SPWAVE_TRANSFORMS_IR_TABLES_H

#include "analysis/kernel/Verifier.h"
#include "transforms/ir/Abi.h"

#include <map>

namespace spwave {

inline llvm::GlobalVariable *emitConstant(llvm::Module &M,
                                          llvm::Constant *Contents,
                                          const llvm::Twine &Name) {
  auto *Global = new llvm::GlobalVariable(
      M, Contents->getType(), /*isConstant=*/true,
      llvm::GlobalValue::PrivateLinkage, Contents, "spwave." + Name);
  Global->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
  return Global;
}

inline llvm::Constant *emitString(llvm::Module &M, llvm::StringRef Text) {
  return emitConstant(
      M, llvm::ConstantDataArray::getString(M.getContext(), Text), "text");
}

/// Emits structures that hold no pointers, as they lie in the compiler's
/// memory.
template <typename T>
llvm::Constant *emitTable(llvm::Module &M, llvm::ArrayRef<T> Entries,
                          const llvm::Twine &Name) {
  static_assert(std::has_unique_object_representations_v<T> &&
                sizeof(T) % 4 == 0);
  llvm::StringRef Bytes(reinterpret_cast<const char *>(Entries.data()),
                        Entries.size() * sizeof(T));
  llvm::GlobalVariable *Table = emitConstant(
      M,
      llvm::ConstantDataArray::getRaw(Bytes, Bytes.size() / 4,
                                      llvm::Type::getInt32Ty(M.getContext())),
      Name);
  Table->setAlignment(llvm::Align::Of<T>());
  return Table;
}

/// A constant of one of the interface's structures, filled in by name.
template <typename Struct> class ConstantBuilder {
public:
  using Built = Struct;
  explicit ConstantBuilder(llvm::Module &M) : M(M) {}

  void set(Field F, llvm::Constant *Pointer) {
    llvm::Type *Ty = F.TypeIn(M.getContext());
    SPWAVE_ASSERT(Ty->isPointerTy(), "a number is given an address");
    Members[F.Offset] = Pointer ? Pointer : llvm::Constant::getNullValue(Ty);
  }
  void set(Field F, uint64_t Number) {
    auto *Ty = llvm::cast<llvm::IntegerType>(F.TypeIn(M.getContext()));
    Members[F.Offset] = llvm::ConstantInt::get(Ty, Number & Ty->getBitMask());
  }
  llvm::Constant *finish() const {
    llvm::Constant *All = llvm::ConstantStruct::getAnon(
        llvm::to_vector(llvm::make_second_range(Members)));
    const llvm::StructLayout &Layout = *M.getDataLayout().getStructLayout(
        llvm::cast<llvm::StructType>(All->getType()));
    SPWAVE_ASSERT(Layout.getSizeInBytes() == sizeof(Struct) &&
                      llvm::equal(llvm::make_first_range(Members),
                                  Layout.getMemberOffsets()),
                  "a descriptor lacks a member");
    return All;
  }

private:
  llvm::Module &M;
  std::map<size_t, llvm::Constant *> Members;
};

} // namespace spwave

/// Sets a member in the ConstantBuilder that is named Fields.
#define SPWAVE_SET(Member, Value)                                              \
  Fields.set(SPWAVE_FIELD(decltype(Fields)::Built, Member), Value)

#endif // SPWAVE_TRANSFORMS_IR_TABLES_H
