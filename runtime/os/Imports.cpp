//===- Imports.cpp - What the program's code may call ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Imports.h"
#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <string_view>
#include <sys/auxv.h>

using namespace spwave::rt;

static std::string_view symbolNamesOf(const link_map &Object) {
  uintptr_t Start = 0, Bytes = 0;
  for (const auto *Entry = Object.l_ld; Entry && Entry->d_tag; ++Entry) {
    if (Entry->d_tag == DT_STRTAB)
      Start = Entry->d_un.d_ptr;
    if (Entry->d_tag == DT_STRSZ)
      Bytes = Entry->d_un.d_val;
  }
  // The loader relocates the entry only if it may write to it.
  if (Start < Object.l_addr)
    Start += Object.l_addr;
  return {reinterpret_cast<const char *>(Start), Bytes};
}

bool spwave::rt::mayCall(const void *Code,
                         std::initializer_list<const char *> Names) {
  dl_find_object Found = {};
  if (_dl_find_object(const_cast<void *>(Code), &Found) != 0)
    return true;
  std::string_view All = symbolNamesOf(*Found.dlfo_link_map);
  return std::ranges::any_of(Names, [&](const char *Name) {
    return memmem(All.data(), All.size(), Name, std::strlen(Name) + 1);
  });
}

bool spwave::rt::executableMayCall(std::initializer_list<const char *> Names) {
  return mayCall(reinterpret_cast<void *>(getauxval(AT_ENTRY)), Names);
}
