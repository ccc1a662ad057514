//===- Audit.h - Checks that scratch arrays are reset -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_AUDIT_H
#define SPWAVE_RUNTIME_INSPECTOR_AUDIT_H

#include "runtime/inspector/Deadline.h"
#include "runtime/validation/Footprint.h"
#include <atomic>
#include <mutex>

namespace spwave::rt {

/// Follows the SPWAVE_AUDITED arrays through all iterations but the last.
class Audit {
public:
  /// \p Touched is what the direct inspector has found. Throws GiveUp.
  Audit(const Call &C, const std::vector<RangeList> &Touched);

  /// Takes iterations until none is left. Any number of threads may do so at
  /// once. Throws GiveUp if an array is not left clean.
  void work(Deadline Due);

  /// Afterwards, what it has found of each array.
  std::map<uint32_t, FirstUses> firstUses() const;

private:
  struct Array {
    const spwave_access &Info;
    Range Offsets;
    std::vector<uint32_t> Firsts; ///< See spwave_audit.
  };

  const Call &C;
  std::vector<Array> Arrays;
  std::atomic<uint64_t> Next = 0;
  std::mutex Lock;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_AUDIT_H
