//===- Tracing.h - Reports accesses while the runtime asks ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The program's own instructions do the work, traced or not. Before each call
/// and at the end of each block comes a test of spwave_thread::tracing, which
/// guards a call of spwave_note for each access since the last test.
///
/// That costs too much in an innermost loop, and would keep it from being
/// vectorized. So such a loop gets a copy for those tests, which runs only if a
/// trace is under way or wanted as the loop starts.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_INSTRUMENT_TRACING_H
#define SPWAVE_TRANSFORMS_INSTRUMENT_TRACING_H

#include "runtime/probes.h"
#include "transforms/instrument/Probes.h"

namespace spwave {

/// What the probes of one function work with.
struct ProbeContext {
  llvm::GlobalVariable *Table; ///< The spwave_module.
  llvm::Value *Thread;
  /// By the header of each loop that is a site, its place among
  /// spwave_module::wanted.
  llvm::DenseMap<const llvm::BasicBlock *, llvm::Value *> Wanted{};
  /// The probes that follow the ends of those loops.
  llvm::SmallVector<llvm::Instruction *> Departures = {};
};

void traceEvents(llvm::Function &F, llvm::ArrayRef<Event> Events,
                 uint32_t FirstNumber, const ProbeContext &Context);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_INSTRUMENT_TRACING_H
