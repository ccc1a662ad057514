//===- Readable.cpp - Asking the kernel about memory ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/Readable.h"
#include <sys/mman.h>
#include <unistd.h>

static bool populate(uintptr_t Low, uintptr_t High, int Advice) {
  uintptr_t Start = Low & -static_cast<uintptr_t>(getpagesize());
  return Low < High &&
         madvise(reinterpret_cast<void *>(Start), High - Start, Advice) == 0;
}

bool spwave::rt::isReadable(uintptr_t Low, uintptr_t High) {
  return populate(Low, High, MADV_POPULATE_READ);
}

bool spwave::rt::isWritable(uintptr_t Low, uintptr_t High) {
  return populate(Low, High, MADV_POPULATE_WRITE);
}

bool spwave::rt::areMostlyUnreadable(const RangeList &Offsets, uintptr_t Base) {
  constexpr size_t Samples = 32;
  size_t Unreadable = 0;
  for (size_t Sample = 0; Sample < Samples && !Offsets.empty(); ++Sample) {
    uintptr_t Address = Base + Offsets[Offsets.size() * Sample / Samples].Low;
    Unreadable += !isReadable(Address, Address + 1);
  }
  return Unreadable > Samples / 2;
}

bool spwave::rt::canProbe() {
  auto Stack = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return isReadable(Stack, Stack + 1) && isWritable(Stack, Stack + 1);
}
