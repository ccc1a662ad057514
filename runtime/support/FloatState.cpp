//===- FloatState.cpp - A thread's floating-point environment -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/support/FloatState.h"

using namespace spwave::rt;

#ifdef __x86_64__

// Modes and flags each have MXCSR's bits in their low half, and the x87 unit's
// above. All x87 instructions here but fldenv ignore a pending trap.
static constexpr unsigned X87Shift = 16;
static constexpr uint32_t VectorFlags = 0x3f, VectorMasks = 0x1f80;
/// The flags include the stack fault and the summary.
static constexpr uint32_t X87Flags = 0xff, X87Masks = 0x3f;

namespace {
/// What fnstenv stores.
struct X87Environment {
  uint32_t Control, Status, Others[5];
};
} // namespace

FloatState FloatState::current() {
  uint16_t Control = 0, Status = 0;
  asm volatile("fnstcw %0; fnstsw %1" : "=m"(Control), "=m"(Status));
  uint32_t Vector = __builtin_ia32_stmxcsr();
  FloatState State;
  State.Modes = (Vector & ~VectorFlags) | uint32_t{Control} << X87Shift;
  State.Flags = (Vector & VectorFlags) | (Status & X87Flags) << X87Shift;
  return State;
}

void FloatState::install() const {
  FloatState Old = current();
  __builtin_ia32_ldmxcsr(static_cast<uint16_t>(Modes | Flags));
  // The x87 unit is slow to load, and few programs use it.
  if (((Modes ^ Old.Modes) | (Flags ^ Old.Flags)) >> X87Shift == 0)
    return;
  X87Environment Unit = {};
  asm volatile("fnstenv %0" : "=m"(Unit)); // This also masks all traps.
  Unit.Control = Modes >> X87Shift;
  Unit.Status = (Unit.Status & ~X87Flags) | Flags >> X87Shift;
  asm volatile("fldenv %0" : : "m"(Unit));
}

FloatState FloatState::withoutTraps() const {
  FloatState Result = *this;
  Result.Modes |= VectorMasks | X87Masks << X87Shift;
  return Result;
}

bool FloatState::traps() const { return Modes != withoutTraps().Modes; }

bool FloatState::roundsToNearest() const {
  constexpr uint32_t VectorRounding = 0x6000, X87Rounding = 0xc00;
  return !(Modes & (VectorRounding | X87Rounding << X87Shift));
}

bool FloatState::keepsDenormals() const {
  constexpr uint32_t FlushesResults = 0x8000, FlushesInputs = 0x40;
  return !(Modes & (FlushesResults | FlushesInputs));
}

#elif defined(__aarch64__)

/// The bits of FPCR that enable traps.
static constexpr uint64_t TrapBits = 0x9f00;

FloatState FloatState::current() {
  FloatState State;
  uint64_t Status = 0;
  asm volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(State.Modes), "=r"(Status));
  State.Flags = Status;
  return State;
}

void FloatState::install() const {
  // A write to FPCR drains the pipeline.
  if (current().Modes != Modes)
    asm volatile("msr fpcr, %0" : : "r"(Modes));
  asm volatile("msr fpsr, %0" : : "r"(uint64_t{Flags}));
}

FloatState FloatState::withoutTraps() const {
  FloatState Result = *this;
  Result.Modes &= ~TrapBits;
  return Result;
}

bool FloatState::traps() const { return Modes & TrapBits; }

bool FloatState::roundsToNearest() const {
  constexpr uint64_t RoundingBits = 0xc00000;
  return !(Modes & RoundingBits);
}

bool FloatState::keepsDenormals() const {
  constexpr uint64_t FlushesAll = 0x1000000, FlushesInputs = 1;
  return !(Modes & (FlushesAll | FlushesInputs));
}

#else

FloatState FloatState::current() {
  FloatState State;
  std::fegetenv(&State.Modes.Environment);
  State.Modes.Traps = fegetexcept() > 0;
  State.Modes.RoundsToNearest = std::fegetround() == FE_TONEAREST;
  State.Flags = std::fetestexcept(FE_ALL_EXCEPT);
  return State;
}

void FloatState::install() const {
  std::fesetenv(&Modes.Environment);
  if (!Modes.Traps)
    fedisableexcept(FE_ALL_EXCEPT);
  // Unlike feraiseexcept, this sets no flag but those that it is given.
  if (int Missing = Flags & ~std::fetestexcept(FE_ALL_EXCEPT))
    fesetexcept(Missing);
}

FloatState FloatState::withoutTraps() const {
  FloatState Result = *this;
  Result.Modes.Traps = false;
  return Result;
}

bool FloatState::traps() const { return Modes.Traps; }

bool FloatState::roundsToNearest() const { return Modes.RoundsToNearest; }

// <cfenv> has no way to ask.
bool FloatState::keepsDenormals() const { return false; }

#endif
