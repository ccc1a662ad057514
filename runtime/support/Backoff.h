//===- Backoff.h - Trying again ever more rarely --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_BACKOFF_H
#define SPWAVE_RUNTIME_SUPPORT_BACKOFF_H

#include <algorithm>
#include <cstdint>

namespace spwave::rt {

/// Paces an attempt that is dear and may fail, by a wait that is counted in
/// chances to try. It grows geometrically with each failure.
class Backoff {
public:
  /// The wait after one of N is Factor * N + Step, within the bounds.
  struct Growth {
    uint64_t Shortest, Longest, Factor = 4, Step = 0;
  };

  constexpr Backoff() : Backoff({8, uint64_t{1} << 20}) {}
  constexpr explicit Backoff(Growth Rule, uint64_t First = 0)
      : Rule(Rule), Length(First), Wait(First) {}

  bool isWaiting() const { return Passed < Wait; }
  /// Whether to pass up this chance, which it counts.
  bool skips() { return Passed++ < Wait; }

  /// Starts a longer wait. \p AtLeast stretches only that one.
  void noteFailure(uint64_t AtLeast = 0) {
    setLength(std::clamp(Rule.Factor * Length + Rule.Step, Rule.Shortest,
                         Rule.Longest));
    Wait = std::clamp(AtLeast, Length, Rule.Longest);
    restart();
  }
  void restart() { Passed = 0; }

  uint64_t length() const { return Length; }
  /// The chances that have passed count towards the new length.
  void setLength(uint64_t Chances) { Wait = Length = Chances; }

private:
  Growth Rule;
  uint64_t Length, Wait, Passed = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_BACKOFF_H
