//===- LoopIds.h - The transformed loops of the program ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_STATS_LOOPIDS_H
#define SPWAVE_RUNTIME_STATS_LOOPIDS_H

#include <cstdint>
#include <set>

namespace spwave::rt {

/// From the notes of all loaded files. See SPWAVE_NOTE_IDS. Throws
/// std::bad_alloc.
std::set<uint64_t> listLoopIds();

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_STATS_LOOPIDS_H
