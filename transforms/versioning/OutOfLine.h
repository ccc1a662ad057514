//===- OutOfLine.h - Keeps a dispatch from the linker's sight -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Link-time optimization learns constants by inlining a function, and from
/// what it is known to leave alone. Constants change how other code rounds. So
/// a function with a transformed loop must look much as it did: about as small,
/// and with the same effects on the program's memory.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_VERSIONING_OUTOFLINE_H
#define SPWAVE_TRANSFORMS_VERSIONING_OUTOFLINE_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class BasicBlock;
class CallInst;
class IRBuilderBase;
class Module;
class Value;
} // namespace llvm

namespace spwave {

/// Moves \p First, and what it leads to short of \p Ends, into a function that
/// is said to do no more than the one that it leaves. It hands back pointers
/// into the objects \p Returned. Returns false if it cannot.
bool moveOutOfLine(llvm::BasicBlock *First,
                   llvm::ArrayRef<llvm::BasicBlock *> Ends,
                   llvm::ArrayRef<const llvm::Value *> Returned);

/// Says that \p Call of the runtime touches nothing of the program's, and keeps
/// no copy of its argument \p Address. Returns it.
llvm::CallInst *confine(llvm::CallInst *Call,
                        const llvm::Value *Address = nullptr);

/// Whether the i64 \p V is a constant by the end of link-time optimization.
/// lowerConstantTests must follow.
llvm::Value *emitIsConstant(llvm::IRBuilderBase &B, llvm::Value *V);

/// Turns those tests into llvm.is.constant, once the optimizer is past the pass
/// that would answer no. Returns whether \p M has any.
bool lowerConstantTests(llvm::Module &M);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_VERSIONING_OUTOFLINE_H
