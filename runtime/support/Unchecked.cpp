//===- Unchecked.cpp - Reads that no sanitizer sees -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/support/Unchecked.h"

char *spwave::rt::copyUnchecked(void *__restrict To,
                                const void *__restrict From, size_t Bytes) {
  auto *Copy = static_cast<char *>(To);
  for (size_t I = 0; I < Bytes; ++I)
    Copy[I] = static_cast<const char *>(From)[I];
  return Copy + Bytes;
}

char *spwave::rt::gatherUnchecked(void *__restrict To,
                                  const void *__restrict From,
                                  std::span<const uint16_t> Words) {
  auto *Copy = static_cast<char *>(To);
  for (size_t Word : Words) {
    __builtin_memcpy(Copy, static_cast<const char *>(From) + Word * WordBytes,
                     WordBytes);
    Copy += WordBytes;
  }
  return Copy;
}

bool spwave::rt::equalUnchecked(const void *Left, const void *Right,
                                size_t Bytes) {
  // Without an early exit, the loop is vectorized.
  unsigned char Differences = 0;
  for (size_t I = 0; I < Bytes; ++I)
    Differences |= static_cast<const unsigned char *>(Left)[I] ^
                   static_cast<const unsigned char *>(Right)[I];
  return Differences == 0;
}
