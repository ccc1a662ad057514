//===- Loader.cpp - Loads the pass into an LLVM that it fits --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// libSpWave.so itself. The pass needs hundreds of LLVM's symbols, so in
/// another version it would fail to link, or crash. This file can do without
/// any, and so can say what is wrong.
///
//===----------------------------------------------------------------------===//

#include "analysis/kernel/LLVMCompat.h"

#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"

#include <cstdio>
#include <dlfcn.h>
#include <filesystem>
#include <string>

// LLVM before 16 lacks it.
#pragma weak LLVMGetVersion

namespace {
struct Pass {
  Pass();

  void *Entry = nullptr;
  std::string Complaint;
};
} // namespace

/// Loaded with this file, so that its options are known in time.
static const Pass Loaded;

static std::string pathOfPass() {
  Dl_info Self = {};
  dladdr(&Loaded, &Self);
  std::error_code Ignored;
  return std::filesystem::canonical(Self.dli_fname, Ignored).parent_path() /
         "spwave" / SPWAVE_PASS_FILE;
}

Pass::Pass() {
  unsigned Major = 0;
  if (LLVMGetVersion)
    LLVMGetVersion(&Major, nullptr, nullptr);
  if (Major != LLVM_VERSION_MAJOR) {
    std::string Own = std::to_string(LLVM_VERSION_MAJOR);
    Complaint = "this SpWave is built for LLVM " + Own +
                ", but the compiler is from " +
                (Major ? "LLVM " + std::to_string(Major) : "an older LLVM") +
                ". Compile with clang-" + Own +
                ", or use a SpWave that is built for this compiler (CMake's "
                "SPWAVE_LLVM_VERSION)";
    return;
  }
  // Another copy may be there already, and two would clash over their options.
  void *Library = dlopen(SPWAVE_PASS_FILE, RTLD_LAZY | RTLD_NOLOAD);
  if (!Library)
    Library = dlopen(pathOfPass().c_str(), RTLD_LAZY);
  if (Library)
    Entry = dlsym(Library, "llvmGetPassPluginInfo");
  if (!Entry)
    Complaint = std::string("SpWave cannot load its pass: ") + dlerror() +
                ". Keep lib/spwave beside libSpWave.so, and use an LLVM that "
                "includes Polly";
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  if (Loaded.Entry)
    return reinterpret_cast<decltype(&llvmGetPassPluginInfo)>(Loaded.Entry)();
  // Clang dumps its stack after a fatal error, as if it had crashed. It refuses
  // a plugin without a version as it does any other mistake.
  std::fprintf(stderr, "error: %s\n", Loaded.Complaint.c_str());
  return {};
}
