//===- LLVMCompat.h - Differences between versions of LLVM ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// No other file tests the version. They use what LLVM 19 and 22 have in
/// common, and name by a string what only one of them has.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_LLVMCOMPAT_H
#define SPWAVE_ANALYSIS_KERNEL_LLVMCOMPAT_H

#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace spwave {
/// Capture tracking gives up after a hundred uses, unless it is told otherwise.
constexpr unsigned EveryUse = 1U << 24;
} // namespace spwave

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/KnownFPClass.h"

namespace spwave {

constexpr llvm::Attribute::AttrKind CapturesAttribute =
    llvm::Attribute::Captures;

/// For GEPOperator::collectOffset.
using ScaledIndices = llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4>;

inline llvm::Triple targetOf(const llvm::Module &M) {
  return M.getTargetTriple();
}

/// How a module and a target machine are given their triple.
using TripleArgument = llvm::Triple;

/// CUDA's __syncthreads.
inline void emitBlockBarrier(llvm::IRBuilderBase &B) {
  B.CreateIntrinsic(B.getVoidTy(),
                    llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                    B.getInt32(0));
}

/// What LLVM infers for a function such as sqrt.
inline llvm::MemoryEffects effectsOfSettingErrno() {
  return llvm::MemoryEffects::errnoMemOnly(llvm::ModRefInfo::Mod);
}

/// Whether memory could be reached through a copy of \p Pointer.
inline bool mayEscape(const llvm::Value *Pointer) {
  return capturesAnyProvenance(PointerMayBeCaptured(
      Pointer, /*ReturnCaptures=*/true, llvm::CaptureComponents::Provenance,
      llvm::capturesAnything, EveryUse));
}

inline llvm::Attribute capturesNothing(llvm::LLVMContext &Context) {
  return llvm::Attribute::getWithCaptureInfo(Context,
                                             llvm::CaptureInfo::none());
}

/// Signed, where that means the same.
inline llvm::CmpInst::Predicate signedPredicate(const llvm::ICmpInst &Compare) {
  return Compare.getCmpPredicate().getPreferredSignedPredicate();
}

inline llvm::SCEVExpander makeExpander(llvm::ScalarEvolution &SE,
                                       const char *Name) {
  return llvm::SCEVExpander(SE, Name, /*PreserveLCSSA=*/false);
}

} // namespace spwave

#else
#include "llvm/Passes/PassPlugin.h"

namespace spwave {

constexpr llvm::Attribute::AttrKind CapturesAttribute =
    llvm::Attribute::NoCapture;

using ScaledIndices = llvm::MapVector<llvm::Value *, llvm::APInt>;

inline llvm::Triple targetOf(const llvm::Module &M) {
  return llvm::Triple(M.getTargetTriple());
}

using TripleArgument = llvm::StringRef;

inline void emitBlockBarrier(llvm::IRBuilderBase &B) {
  B.CreateIntrinsic(B.getVoidTy(), llvm::Intrinsic::nvvm_barrier0, {});
}

inline llvm::MemoryEffects effectsOfSettingErrno() {
  return llvm::MemoryEffects::writeOnly();
}

inline bool mayEscape(const llvm::Value *Pointer) {
  return PointerMayBeCaptured(Pointer, /*ReturnCaptures=*/true,
                              /*StoreCaptures=*/true, EveryUse);
}

inline llvm::Attribute capturesNothing(llvm::LLVMContext &Context) {
  return llvm::Attribute::get(Context, CapturesAttribute);
}

inline llvm::CmpInst::Predicate signedPredicate(const llvm::ICmpInst &Compare) {
  return Compare.getPredicate();
}

inline llvm::SCEVExpander makeExpander(llvm::ScalarEvolution &SE,
                                       const char *Name) {
  return llvm::SCEVExpander(SE, SE.getDataLayout(), Name,
                            /*PreserveLCSSA=*/false);
}

// These have the parameters that they do in LLVM 22.
// NOLINTBEGIN(readability-identifier-naming)

inline void
findDbgValues(llvm::Value *V,
              llvm::SmallVectorImpl<llvm::DbgVariableRecord *> &Records) {
  llvm::SmallVector<llvm::DbgValueInst *> Intrinsics;
  llvm::findDbgValues(Intrinsics, V, &Records);
}

inline auto
SplitBlockAndInsertSimpleForLoop(llvm::Value *End,
                                 llvm::BasicBlock::iterator Before) {
  return llvm::SplitBlockAndInsertSimpleForLoop(End, &*Before);
}
// NOLINTEND(readability-identifier-naming)

} // namespace spwave

#endif

#endif // SPWAVE_ANALYSIS_KERNEL_LLVMCOMPAT_H
