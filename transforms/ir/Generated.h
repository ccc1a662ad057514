//===- Generated.h - Functions that SpWave creates ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_IR_GENERATED_H
#define SPWAVE_TRANSFORMS_IR_GENERATED_H

#include "analysis/kernel/Kernel.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace spwave {

/// The attribute of every function that SpWave creates.
constexpr llvm::StringLiteral GeneratedTag = "spwave-generated";

/// Adds an empty internal function that is compiled for the same target,
/// floating-point mode, hardening and address sanitizer as \p Parent.
llvm::Function *createFunction(llvm::Function &Parent, llvm::FunctionType *Type,
                               const llvm::Twine &Name);

/// Adds a function with a block that only returns, for a builder to insert
/// into.
llvm::Instruction *beginFunction(llvm::Function &Parent, llvm::StringRef Role,
                                 llvm::FunctionType *Type,
                                 llvm::ArrayRef<llvm::StringRef> Parameters);

/// The same, for a function that reads ahead of the loop. It may read what the
/// loop will not, so no sanitizer checks it.
llvm::Instruction *beginInspector(llvm::Function &Parent, llvm::StringRef Role,
                                  llvm::FunctionType *Type,
                                  llvm::ArrayRef<llvm::StringRef> Parameters);

/// Makes the function that \p B is in fit to run the body of a loop of
/// \p Parent at \p Location: debuggers and profilers show it.
void adoptBody(llvm::IRBuilderBase &B, llvm::Function &Parent,
               const llvm::DebugLoc &Location);

/// Fills the empty function \p To. Its first parameters are those of \p From,
/// unless \p Map has others for them.
void cloneBody(llvm::Function &From, llvm::Function &To,
               llvm::ValueToValueMapTy &Map);

/// Copies \p K, with \p Extra parameters after its own.
Kernel cloneKernel(const Kernel &K, llvm::ValueToValueMapTy &Map,
                   llvm::ArrayRef<llvm::Type *> Extra = {});

Marker *createMarker(llvm::IRBuilderBase &B, Marker::Kind Kind,
                     llvm::ArrayRef<llvm::Value *> Values, unsigned Id = 0);

/// Replaces each marker of a kind in \p F by what \p Emit inserts in its place.
void lowerMarkers(
    llvm::Function &F, Marker::Kind Kind,
    llvm::function_ref<void(llvm::IRBuilderBase &, Marker &)> Emit);
/// Replaces each ExitIf marker in \p F by a branch to \p Target, which has no
/// PHIs.
void lowerExits(llvm::Function &F, llvm::BasicBlock *Target);

void eraseMarkers(llvm::Function &F, llvm::ArrayRef<Marker::Kind> Kinds);

/// Runs a pipeline of function passes, given as for `opt -passes`.
void runPasses(llvm::Function &F, llvm::StringRef Pipeline);

/// Brings a finished function to the state that the optimizer expects of those
/// that have been through its simplification passes.
void simplify(llvm::Function &F);

/// Like simplify() without InstCombine, which takes the longest. An inspector
/// that will not be vectorized has no need of it so early.
void tidy(llvm::Function &F);

/// Keeps the vectorizers and the unroller away from \p F. They take long over
/// an inspector, and gain nothing.
void keepScalar(llvm::Function &F);

/// Keeps only the unroller away.
void keepRolled(llvm::Function &F);

/// Has \p F compiled as quickly as possible, for it takes little of a loop's
/// time.
void compileQuickly(llvm::Function &F);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_IR_GENERATED_H
