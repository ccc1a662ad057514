//===- Descriptor.h - A loop's static data --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_VERSIONING_DESCRIPTOR_H
#define SPWAVE_TRANSFORMS_VERSIONING_DESCRIPTOR_H

#include "analysis/fp/FloatTarget.h"
#include "analysis/fp/Pin.h"
#include "transforms/executor/Executor.h"
#include "transforms/inspector/InspectorSlice.h"

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace spwave {

class InspectorPool;

/// What the run report calls a loop.
struct LoopName {
  std::string Function, File;
  unsigned Line = 0;
  /// Counts the earlier loops of the module with the same name.
  unsigned Copy = 0;
  uint64_t Id = 0; ///< See pass/Profile.h.
};

struct StampedHelper {
  llvm::Function *Body;
  uint64_t Stamp;
};

/// Stamps the helpers of a loop that the linker may replace, and returns them.
llvm::SmallVector<StampedHelper>
stampHelpers(const Pins &Chosen, const Compilation &Around,
             llvm::FunctionAnalysisManager &Analyses);

/// Emits the spwave_loop, with its tables and the functions that they point to.
llvm::GlobalVariable *emitDescriptor(llvm::Function &Parent,
                                     const LoopName &Name, const Plan &P,
                                     const InspectorSlice &S,
                                     const Executor &Runs,
                                     llvm::ArrayRef<StampedHelper> Helpers,
                                     InspectorPool &Inspectors);

/// Lists the ids of all the transformed loops of \p M. See SPWAVE_NOTE_IDS.
void emitIdNote(llvm::Module &M, llvm::ArrayRef<uint64_t> Ids);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_VERSIONING_DESCRIPTOR_H
