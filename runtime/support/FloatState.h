//===- FloatState.h - A thread's floating-point environment ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Moves floating-point modes and flags between threads bit for bit, which
/// <cfenv> cannot. On x86-64 it knows no denormal flag, and feraiseexcept puts
/// some flags in the x87 unit and adds others. An x87 flag is not harmless: it
/// traps as soon as the program unmasks it.
///
/// Nothing here performs a floating-point operation, so nothing traps.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_FLOATSTATE_H
#define SPWAVE_RUNTIME_SUPPORT_FLOATSTATE_H

#include <cfenv>
#include <cstdint>

namespace spwave::rt {

class FloatState {
public:
  /// The sticky flags of all units. Sets of them are joined by `|`.
  using FlagSet = uint32_t;

  /// The calling thread's.
  static FloatState current();
  /// Makes this the calling thread's.
  void install() const;

  bool roundsToNearest() const;
  /// Whether subnormal numbers are neither read as zero nor flushed to it.
  bool keepsDenormals() const;
  bool traps() const;
  FloatState withoutTraps() const;

  FlagSet flags() const { return Flags; }
  FloatState withFlags(FlagSet More) const {
    FloatState Result = *this;
    Result.Flags |= More;
    return Result;
  }

private:
#if defined(__x86_64__) || defined(__aarch64__)
  uint64_t Modes = 0;
#else
  struct {
    std::fenv_t Environment;
    bool Traps, RoundsToNearest;
  } Modes = {};
#endif
  FlagSet Flags = 0;
};

/// Lends the calling thread another's state for the length of a scope.
class BorrowedFloatState {
public:
  explicit BorrowedFloatState(const FloatState &Other) { Other.install(); }
  BorrowedFloatState(const BorrowedFloatState &) = delete;
  BorrowedFloatState &operator=(const BorrowedFloatState &) = delete;
  ~BorrowedFloatState() { Own.install(); }

private:
  FloatState Own = FloatState::current();
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_FLOATSTATE_H
