//===- Validator.h - Checks a fingerprint as cheaply as it can ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_VALIDATION_VALIDATOR_H
#define SPWAVE_RUNTIME_VALIDATION_VALIDATOR_H

#include "runtime/memory/PageTracker.h"
#include "runtime/support/Backoff.h"
#include "runtime/validation/Fingerprint.h"
#include "runtime/validation/Promises.h"
#include <mutex>

namespace spwave::rt {

/// Hashes only the index data that may have been written since all of it last
/// matched: that which is neither promised nor on clean pages. Thread-safe.
class Validator {
public:
  /// Means the same as Fingerprint::matches. Always pass the same \p Expected.
  bool matches(const Fingerprint &Expected, const Call &C,
               const PromiseSet &Promised = {}, bool TrackPages = true);
  /// Spares the first of those questions a pass over the data. \p Expected must
  /// have been taken in this very call, which must be about to use that data.
  void watch(const Fingerprint &Expected, const Call &C);

private:
  void keep(std::shared_ptr<PageWatch> New, const Fingerprint &Expected,
            const Call &C);
  bool matchesByPages(const Fingerprint &Expected, const Call &C,
                      const Fingerprint::Selection &Unpromised);

  std::mutex Lock;
  /// The arrays of the latest match, and the latest promise before that.
  std::vector<uintptr_t> MatchedBases;
  uint64_t MatchedPromise = 0;
  /// Started before a complete match of the arrays at Bases.
  std::shared_ptr<PageWatch> Watch;
  std::vector<uintptr_t> Bases;
  /// What must be probed even so: a clean page may have lost its permissions.
  RangeList Speculative;
  /// A new watch costs a fault for each page that is written again, so they
  /// get rarer while they do not last. It counts calls that hash much.
  Backoff NewWatch{{.Shortest = 1, .Longest = 1024, .Step = 1}};
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_VALIDATION_VALIDATOR_H
