//===- TallyGuard.cpp - Where a fold may write ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/executor/TallyGuard.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/support/Limits.h"
#include "runtime/support/SerialReason.h"
#include <cerrno>

using namespace spwave::rt;

bool TallyGuard::admits(const Call &C, size_t Begin, size_t End) noexcept {
  auto Admit = [&](spwave_range Reach) {
    Range Own = {static_cast<int64_t>(Reach.low),
                 static_cast<int64_t>(Reach.high)};
    if (Reach.low > Reach.high && !Reach.high)
      return;
    if (Reach.low >= Reach.high || Reach.high > MaxOffset)
      throw GiveUp(SerialReason::Unreadable);
    if (Admitted.find(Own))
      return;
    // A fault must be taken on the program's own thread.
    if (intersects(Forbidden.list(), {Own}, 0) ||
        !isWritable(Reach.low, Reach.high))
      throw GiveUp(SerialReason::Overlap);
    Admitted.insert(Own);
  };

  int Errno = errno;
  SerialReason Failure = reasonOfFailure([&] {
    for (size_t Tile = Begin; Tile < End; ++Tile)
      for (spwave_range Reach :
           std::span(reinterpret_cast<const spwave_range *>(
                         static_cast<std::byte *>(C.Args.partials) +
                         Tile * C.tiling().partial_bytes),
                     C.tiling().num_tallies))
        Admit(Reach);
  });
  errno = Errno;
  return Failure == SerialReason::None;
}
