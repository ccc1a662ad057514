//===- Table.h - Describes sites and events to the runtime ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_INSTRUMENT_TABLE_H
#define SPWAVE_TRANSFORMS_INSTRUMENT_TABLE_H

#include "runtime/probes.h"
#include "transforms/instrument/Probes.h"

namespace spwave {

/// Emits the spwave_module of \p Functions, whose sites and events it numbers
/// in their order, and a constructor that registers it.
llvm::GlobalVariable *
emitModuleTable(llvm::Module &M, llvm::ArrayRef<MeasuredFunction> Functions);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_INSTRUMENT_TABLE_H
