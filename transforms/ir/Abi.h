//===- Abi.h - The runtime's interface, as IR -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Takes names, types and offsets from runtime/abi.h, so that they are written
/// once. The target must lay out C structures as the host does.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_IR_ABI_H
#define SPWAVE_TRANSFORMS_IR_ABI_H

#include "analysis/kernel/LLVMCompat.h"
#include "runtime/abi.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

#include <cstddef>
#include <type_traits>

namespace spwave {

/// Whether the runtime exists for the target of \p M.
inline bool hasRuntime(const llvm::Module &M) {
  llvm::Triple Target = targetOf(M);
  return Target.isOSLinux() && Target.isLittleEndian() &&
         M.getDataLayout().getPointerSizeInBits() == 64;
}

template <typename T> llvm::Type *typeOf(llvm::LLVMContext &Context) {
  if constexpr (std::is_void_v<T>)
    return llvm::Type::getVoidTy(Context);
  else if constexpr (std::is_same_v<T, double>)
    return llvm::Type::getDoubleTy(Context);
  else if constexpr (std::is_pointer_v<T>)
    return llvm::PointerType::getUnqual(Context);
  else
    return llvm::Type::getIntNTy(Context, 8 * sizeof(T));
}

template <typename Pointer> struct Signature;
template <typename Result, typename... Parameters>
struct Signature<Result (*)(Parameters...)> {
  static llvm::FunctionType *get(llvm::LLVMContext &Context) {
    return llvm::FunctionType::get(typeOf<Result>(Context),
                                   {typeOf<Parameters>(Context)...}, false);
  }
};

template <typename Pointer>
llvm::CallInst *emitCall(llvm::IRBuilderBase &B, llvm::StringRef Name,
                         llvm::ArrayRef<llvm::Value *> Arguments) {
  llvm::Module *M = B.GetInsertBlock()->getModule();
  llvm::CallInst *Call = B.CreateCall(
      M->getOrInsertFunction(Name, Signature<Pointer>::get(B.getContext())),
      Arguments);
  Call->setDoesNotThrow();
  return Call;
}

/// A member of one of the interface's structures.
struct Field {
  llvm::Value *address(llvm::IRBuilderBase &B, llvm::Value *Object) const {
    return B.CreateInBoundsPtrAdd(Object, B.getInt64(Offset));
  }
  llvm::LoadInst *load(llvm::IRBuilderBase &B, llvm::Value *Object) const {
    return B.CreateLoad(TypeIn(B.getContext()), address(B, Object), Name);
  }
  void store(llvm::IRBuilderBase &B, llvm::Value *Object,
             llvm::Value *New) const {
    B.CreateStore(New, address(B, Object));
  }

  const char *Name;
  size_t Offset;
  llvm::Type *(*TypeIn)(llvm::LLVMContext &);
};

/// The address of an element of an array of \p T.
template <typename T>
llvm::Value *elementOf(llvm::IRBuilderBase &B, llvm::Value *Array,
                       llvm::Value *Index) {
  return B.CreateInBoundsGEP(llvm::ArrayType::get(B.getInt8Ty(), sizeof(T)),
                             Array, Index);
}

} // namespace spwave

#define SPWAVE_CALL(Builder, Function, ...)                                    \
  ::spwave::emitCall<decltype(&(Function))>(Builder, #Function, {__VA_ARGS__})
#define SPWAVE_FIELD(Struct, Member)                                           \
  (::spwave::Field{#Member, offsetof(Struct, Member),                          \
                   ::spwave::typeOf<decltype(Struct::Member)>})

namespace spwave {

/// The members of a spwave_scratch, in order.
inline constexpr std::array ScratchFields = {
    SPWAVE_FIELD(spwave_scratch, copy), SPWAVE_FIELD(spwave_scratch, original),
    SPWAVE_FIELD(spwave_scratch, bytes)};

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_IR_ABI_H
