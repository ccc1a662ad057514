//===- SourceNames.h - What the source calls things -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Names come from debug records. A value that has none is named by how it was
/// reached: a load from a structure by the member at that offset, and a pointer
/// into an array by the array.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_SOURCENAMES_H
#define SPWAVE_ANALYSIS_KERNEL_SOURCENAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/DebugLoc.h"
#include "llvm/IR/ValueHandle.h"

#include <string>

namespace llvm {
class Function;
class Instruction;
class Loop;
} // namespace llvm

namespace spwave {

/// The variable that holds \p V, such as `A->col`, or an empty string. Without
/// debug information it is the name in the IR. If \p V is in a copy of a loop,
/// \p Arguments are what that function's arguments stand for.
std::string sourceName(llvm::Value *V,
                       llvm::ArrayRef<llvm::WeakTrackingVH> Arguments = {});

/// The array or variable that \p Address lies in.
std::string memoryName(llvm::Value *Address);

/// Has \p Copy answer to the name of \p Original, though it has no debug
/// records.
void inheritName(llvm::Instruction &Copy, llvm::Instruction &Original);

/// What \p Caller calls \p Callee in its source.
std::string calleeName(const llvm::Function &Callee,
                       const llvm::Function &Caller);

/// The line that starts \p L.
llvm::DebugLoc startOf(const llvm::Loop &L);

/// \p Where, or if that has no line or is in a system header, the user's call
/// from which it has been inlined. Null if there is no such call.
llvm::DebugLoc inUserCode(const llvm::DebugLoc &Where);

/// The best place to show for \p I, which may be null.
llvm::DebugLoc locationOf(const llvm::Instruction *I);

/// The user's call from which \p L has been inlined, if it lies in a system
/// header.
llvm::DebugLoc callerOf(const llvm::Loop &L);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_SOURCENAMES_H
