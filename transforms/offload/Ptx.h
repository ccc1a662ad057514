//===- Ptx.h - Kernels for NVIDIA's GPUs ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The image is PTX, which the GPU's driver compiles when a loop first needs
/// it. So a build takes none of NVIDIA's tools, and serves later GPUs too. This
/// is all that the compiler knows of one vendor.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_OFFLOAD_PTX_H
#define SPWAVE_TRANSFORMS_OFFLOAD_PTX_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Function.h"

namespace spwave {

/// An item function, and the name of the kernel that is to run it.
struct NamedItem {
  llvm::StringRef Kernel;
  llvm::Function *Item;
};

/// Whether the compiler has the NVPTX back end.
bool canCompileToPtx();

std::string compileToPtx(llvm::ArrayRef<NamedItem> Items);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_OFFLOAD_PTX_H
