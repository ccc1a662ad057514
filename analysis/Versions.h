//===- Versions.h - Differences between versions of LLVM ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Nothing else tests the version.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_VERSIONS_H
#define SPWAVE_ANALYSIS_VERSIONS_H

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

#endif // SPWAVE_ANALYSIS_VERSIONS_H
