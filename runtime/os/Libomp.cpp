//===- Libomp.cpp - LLVM's OpenMP runtime, as a library -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Libomp.h"
#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <span>

using namespace spwave::rt;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __kmpc_fork_call();
[[gnu::weak, gnu::visibility("default")]] void __lsan_disable();
[[gnu::weak, gnu::visibility("default")]] void __lsan_enable();
}
// NOLINTEND(readability-identifier-naming)

LibompsMemory::LibompsMemory() {
  if (__lsan_disable)
    __lsan_disable();
}

LibompsMemory::~LibompsMemory() {
  if (__lsan_enable)
    __lsan_enable();
}

bool spwave::rt::isLibompLinked() { return __kmpc_fork_call; }

/// A copy that the whole process can see comes first, whatever its name: any
/// other would bind some of its own calls to that one.
static void *openLibomp(bool &WasLoaded) {
  Dl_info Visible = {};
  void *Fork = dlsym(RTLD_DEFAULT, "__kmpc_fork_call");
  const char *Name =
      Fork && dladdr(Fork, &Visible) ? Visible.dli_fname : "libomp.so.5";
  void *Handle = dlopen(Name, RTLD_NOW | RTLD_NOLOAD);
  WasLoaded = Handle;
  return Handle ? Handle : dlopen(Name, RTLD_NOW);
}

bool Libomp::load() {
  if (IsComplete)
    return true;
  void *Handle = openLibomp(IsShared);
  IsComplete = Handle;
  auto Find = [&]<typename T>(T *&Function, const char *Name) {
    Function =
        reinterpret_cast<T *>(IsComplete ? dlsym(Handle, Name) : nullptr);
    IsComplete = Function;
  };
  Find(Fork, "__kmpc_fork_call");
  Find(TeamSize, "__kmpc_bound_num_threads");
  Find(KnownThreads, "__kmpc_global_num_threads");
  Find(GlobalThread, "__kmpc_global_thread_num");
  Find(PushTeamSize, "__kmpc_push_num_threads");
  Find(Pause, "omp_pause_resource_all");
  Find(GetStackBytes, "kmp_get_stacksize_s");
  Find(SetStackBytes, "kmp_set_stacksize_s");
  Find(GetBlockTime, "kmp_get_blocktime");
  Find(SetBlockTime, "kmp_set_blocktime");
  Find(ActiveLevel, "omp_get_active_level");
  Find(MaxActiveLevels, "omp_get_max_active_levels");
  Find(MaxThreads, "omp_get_max_threads");
  Find(NumProcs, "omp_get_num_procs");
  Find(ProcBind, "omp_get_proc_bind");
  Find(ThreadLimit, "omp_get_thread_limit");
  Find(GetDynamic, "omp_get_dynamic");
  Find(SetDynamic, "omp_set_dynamic");
  return IsComplete;
}

void Libomp::retire() const {
  dl_find_object Found = {};
  if (_dl_find_object(reinterpret_cast<void *>(Fork), &Found) != 0)
    return;
  const auto *Header = static_cast<const Elf64_Ehdr *>(Found.dlfo_map_start);
  const auto *Parts = reinterpret_cast<const Elf64_Phdr *>(
      static_cast<const char *>(Found.dlfo_map_start) + Header->e_phoff);
  // Handlers are filed under a library's __dso_handle, which is hidden and
  // holds its own address. Any other word that does so has none.
  for (const Elf64_Phdr &Part : std::span(Parts, Header->e_phnum))
    if (Part.p_type == PT_LOAD && (Part.p_flags & PF_W))
      for (uintptr_t Start = Found.dlfo_link_map->l_addr + Part.p_vaddr;
           void *&Word : std::span(reinterpret_cast<void **>(Start),
                                   Part.p_filesz / sizeof(void *)))
        if (Word == static_cast<void *>(&Word))
          abi::__cxa_finalize(Word);
}
