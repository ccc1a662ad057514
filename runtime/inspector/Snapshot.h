//===- Snapshot.h - A call that outlasts the loop ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_SNAPSHOT_H
#define SPWAVE_RUNTIME_INSPECTOR_SNAPSHOT_H

#include "runtime/support/Call.h"
#include "runtime/support/RangeSet.h"
#include <memory>

namespace spwave::rt {

/// Has copies of a call's inputs and index data, so that an inspection can go
/// on whatever the program does to those. See spwave_loop_info::env_bytes.
class Snapshot {
public:
  /// Whether the index data that \p Touched lists fills most of its arrays, and
  /// no access strays far.
  static bool isCompact(const Call &C, const std::vector<RangeList> &Touched);

  Snapshot(const Call &C, const std::vector<RangeList> &Touched);
  Snapshot(const Snapshot &) = delete;

  Call call() { return {Info, Args, /*IsSnapshot=*/true}; }

private:
  const spwave_loop_info &Info;
  spwave_call Args;
  std::vector<uintptr_t> Bases;
  std::vector<uint64_t> Scalars;
  std::vector<std::unique_ptr<char[]>> Memory;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_SNAPSHOT_H
