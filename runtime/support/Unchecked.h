//===- Unchecked.h - Reads that no sanitizer sees -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The ranges that an inspection finds have holes, which are readable but may
/// belong to other objects or to none. A program's sanitizer intercepts memcpy
/// and memcmp in every library, and would report them.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_UNCHECKED_H
#define SPWAVE_RUNTIME_SUPPORT_UNCHECKED_H

#include <cstddef>
#include <cstdint>
#include <span>

namespace spwave::rt {

/// As memcpy, but returns the end of the copy.
char *copyUnchecked(void *__restrict To, const void *__restrict From,
                    size_t Bytes);

bool equalUnchecked(const void *Left, const void *Right, size_t Bytes);

constexpr int64_t WordBytes = 4;

/// Copies the \p Words of \p From next to each other, and returns their end.
char *gatherUnchecked(void *To, const void *From,
                      std::span<const uint16_t> Words);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_UNCHECKED_H
