//===- LoopIds.cpp - The transformed loops of the program -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/stats/LoopIds.h"
#include "runtime/abi.h"
#include <cstring>
#include <link.h>
#include <new>
#include <span>
#include <string_view>

using namespace spwave::rt;

static void readNotes(std::string_view Notes, size_t Alignment,
                      std::set<uint64_t> &Ids) {
  constexpr std::string_view Owner(SPWAVE_NOTE_OWNER, sizeof SPWAVE_NOTE_OWNER);
  auto Padded = [&](size_t Bytes) {
    return (Bytes + Alignment - 1) & -Alignment;
  };
  for (ElfW(Nhdr) Header; Notes.size() >= sizeof Header;) {
    std::memcpy(&Header, Notes.data(), sizeof Header);
    size_t Start = Padded(sizeof Header + Header.n_namesz);
    size_t End = Padded(Start + Header.n_descsz);
    if (End > Notes.size())
      return;
    if (Header.n_type == SPWAVE_NOTE_IDS &&
        Notes.substr(sizeof Header, Header.n_namesz) == Owner)
      for (uint64_t At = 0, Id = 0; At + sizeof Id <= Header.n_descsz;
           At += sizeof Id) {
        std::memcpy(&Id, &Notes[Start + At], sizeof Id);
        Ids.insert(Id);
      }
    Notes.remove_prefix(End);
  }
}

std::set<uint64_t> spwave::rt::listLoopIds() {
  std::set<uint64_t> Ids;
  // No exception may pass through the C library, which holds a lock.
  auto Visit = [](dl_phdr_info *File, size_t, void *Into) {
    try {
      for (const ElfW(Phdr) &Segment :
           std::span(File->dlpi_phdr, File->dlpi_phnum))
        if (Segment.p_type == PT_NOTE)
          readNotes({reinterpret_cast<const char *>(File->dlpi_addr +
                                                    Segment.p_vaddr),
                     Segment.p_memsz},
                    Segment.p_align == 8 ? 8 : 4,
                    *static_cast<std::set<uint64_t> *>(Into));
    } catch (const std::bad_alloc &) {
      return 1;
    }
    return 0;
  };
  if (dl_iterate_phdr(Visit, &Ids))
    throw std::bad_alloc();
  return Ids;
}
