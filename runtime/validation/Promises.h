//===- Promises.h - Memory that the user says is fixed --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What spwave_fix in spwave.h comes to. Index data that matched a fingerprint
/// while it was under a promise need not be read again until that one ends.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_VALIDATION_PROMISES_H
#define SPWAVE_RUNTIME_VALIDATION_PROMISES_H

#include "runtime/support/RangeSet.h"
#include "runtime/validation/Fingerprint.h"
#include <atomic>
#include <optional>
#include <string>

namespace spwave::rt {

/// The promises that are in force at one time.
struct PromiseSet {
  struct Promise {
    Range Addresses;
    uint64_t Number;
  };

  /// The addresses that may have changed since a time when Latest was \p Then.
  RangeList unfixedSince(uint64_t Then) const;

  std::vector<Promise> InForce = {};
  uint64_t Latest = 0; ///< Promises are numbered from one.
};

/// Not thread-safe, unless a member says so.
class Promises {
public:
  /// If \p Checks, promises are compared with memory, and none is relied on.
  explicit Promises(bool Checks) : Checks(Checks) {}

  void begin(const void *Start, size_t Bytes, const char *Name);
  /// Ends the latest promise at \p Start.
  void end(const void *Start) noexcept;

  /// Warns on stderr of each promise that is newly found broken.
  void check() noexcept;

  PromiseSet trusted() const {
    return Checks || Distrusted ? PromiseSet() : Made;
  }

  /// Thread-safe. If this is false, trusted() has no promise.
  bool anyInForce() const { return Count != 0; }

  /// Relies on no promise from now on, since one has ended unheard. Any thread
  /// or signal handler may call this at any time.
  static void distrust() { Distrusted = true; }

private:
  struct Evidence {
    std::string Name;
    std::optional<Digest> Contents; ///< Empty once the promise is broken.
  };

  void check(size_t Index) noexcept;

  static inline constinit std::atomic<bool> Distrusted = false;

  const bool Checks;
  PromiseSet Made;
  std::atomic<size_t> Count = 0; ///< Of Made.InForce, if they are not checked.
  std::vector<Evidence> Proofs; ///< One for each in force, if they are checked.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_VALIDATION_PROMISES_H
