//===- Array.h - Indices, counts and uninitialized arrays -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MPITRANSPOSE_ARRAY_H
#define MPITRANSPOSE_ARRAY_H

#include <cstdint>
#include <memory>

namespace mpitranspose {

using Index = std::int32_t; ///< A row or a column.
using Count = std::int64_t; ///< A number of entries, or a place among them.

/// Unlike a std::vector, it spends no time on zeros that will be overwritten.
template <typename Element> using Array = std::unique_ptr<Element[]>;

template <typename Element> Array<Element> allocate(Count Size) {
  return Array<Element>(new Element[Size]);
}

} // namespace mpitranspose

#endif
