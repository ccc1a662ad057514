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
#include <span>
#include <sys/auxv.h>

using namespace spwave::rt;

/// Null if \p Object has no such table.
template <typename T> static const T *tableOf(const link_map &Object, int Tag) {
  for (const auto *Entry = Object.l_ld; Entry && Entry->d_tag; ++Entry)
    // The loader relocates the entry only if it may write to it.
    if (uintptr_t Start = Entry->d_un.d_ptr; Entry->d_tag == Tag)
      return reinterpret_cast<const T *>(
          Start < Object.l_addr ? Start + Object.l_addr : Start);
  return nullptr;
}

bool spwave::rt::mayCall(const void *Code,
                         std::initializer_list<const char *> Names) {
  dl_find_object Found = {};
  if (_dl_find_object(const_cast<void *>(Code), &Found) != 0)
    return true;
  const link_map &Object = *Found.dlfo_link_map;
  // The second word of either table counts symbols that include the undefined.
  const auto *Hashes = tableOf<uint32_t>(Object, DT_HASH);
  if (!Hashes)
    Hashes = tableOf<uint32_t>(Object, DT_GNU_HASH);
  const auto *Strings = tableOf<char>(Object, DT_STRTAB);
  std::span Symbols(tableOf<Elf64_Sym>(Object, DT_SYMTAB),
                    Hashes ? Hashes[1] : 0);
  return std::ranges::any_of(Symbols, [&](const Elf64_Sym &Symbol) {
    return Symbol.st_shndx == SHN_UNDEF &&
           std::ranges::any_of(Names, [&](const char *Name) {
             return std::strcmp(Strings + Symbol.st_name, Name) == 0;
           });
  });
}

bool spwave::rt::executableMayCall(std::initializer_list<const char *> Names) {
  return mayCall(reinterpret_cast<void *>(getauxval(AT_ENTRY)), Names);
}
