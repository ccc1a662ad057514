//===- Probes.h - Lets the runtime see where a thread is --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A probe pushes a site on the thread's stack, and puts back the stack's depth
/// at each of its exits. A function that exceptions or jumps may come to does
/// that for the sites that they have left. See runtime/probes.h.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_INSTRUMENT_PROBES_H
#define SPWAVE_TRANSFORMS_INSTRUMENT_PROBES_H

#include "analysis/advice/Events.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/JSON.h"

namespace spwave {

/// A loop, or a call into a header that has loops.
struct Site {
  llvm::BasicBlock *Header = nullptr; ///< Null for a call.
  /// The call, or where the runtime is asked to run the loop, if it is.
  llvm::Instruction *Start = nullptr;
  /// Where the function goes on if the executor has run the whole loop.
  llvm::BasicBlock *Bypass = nullptr;
  /// How often its bodies run in a call, or null. A tiny call is not probed.
  llvm::Value *Points = nullptr;
  bool IsRefused = false;
  /// Its entry in the run report.
  llvm::json::Object Description = {};
};

struct MeasuredFunction {
  llvm::Function *F;
  /// A loop comes before those inside it.
  std::vector<Site> Sites;
  /// It catches exceptions or calls setjmp.
  bool Catches = false;
  /// None unless it is to be traced.
  llvm::SmallVector<Event, 0> Events = {};
};

/// It must come after every other change that SpWave makes to \p M.
void instrument(llvm::Module &M, llvm::ArrayRef<MeasuredFunction> Functions);

/// A location, as the run report has it.
llvm::json::Value placeOf(const llvm::DebugLoc &Where);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_INSTRUMENT_PROBES_H
