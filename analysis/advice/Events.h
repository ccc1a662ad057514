//===- Events.h - What the advisor traces -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_ADVICE_EVENTS_H
#define SPWAVE_ANALYSIS_ADVICE_EVENTS_H

#include "runtime/probes.h"

#include "llvm/ADT/SmallVector.h"

#include <string>

namespace llvm {
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace spwave {

struct Event {
  spwave_event_kind Kind;
  /// Null if it happens as the function starts.
  llvm::Instruction *At;
  llvm::Value *Address, *Bytes;
  /// The variable, or the function that is called.
  std::string Name;
  uint64_t Scale = 1; ///< What Bytes is to be multiplied by.
};

/// Each block's events are in their order.
llvm::SmallVector<Event, 0> findEvents(llvm::Function &F);

/// Whether \p I is a call that may run traced code.
bool mayRunEvents(const llvm::Instruction &I);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_ADVICE_EVENTS_H
