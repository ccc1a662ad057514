//===- CallChains.cpp - Whether a signal handler is running ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/CallChains.h"
#include "runtime/os/Signals.h"
#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <unwind.h>

using namespace spwave::rt;

/// How far below its caller's frame a function may keep its return address.
static constexpr ptrdiff_t MaxSlotDepth = 1024;

static bool isAllocator(uintptr_t Function) {
  auto IsAny = [&](auto *...Entries) {
    return ((Function == reinterpret_cast<uintptr_t>(Entries)) || ...);
  };
  return IsAny(malloc, calloc, realloc, free, aligned_alloc, posix_memalign);
}

struct CallChains::Walk {
  static _Unwind_Reason_Code step(_Unwind_Context *Context, void *Self);
  void note(const uintptr_t *Top, uintptr_t ReturnAddress);

  Chain &Result;
  const uintptr_t
      *Reached; ///< The top of the latest frame, or null to note none.
  bool Started = false;
};

__attribute__((no_sanitize("address", "thread"))) void
CallChains::Walk::note(const uintptr_t *Top, uintptr_t ReturnAddress) {
  const uintptr_t *Bottom = std::max(Reached, Top - MaxSlotDepth), *Slot = Top;
  while (Slot > Bottom && Slot[-1] != ReturnAddress)
    --Slot;
  if (Slot <= Bottom)
    Result.Frame = nullptr;
  Result.Slots[Result.Length++] = {Slot - 1, ReturnAddress};
  Reached = Top;
}

_Unwind_Reason_Code CallChains::Walk::step(_Unwind_Context *Context,
                                           void *Self) {
  auto &Own = *static_cast<Walk *>(Self);
  int WasInterrupted = 0;
  uintptr_t Address = _Unwind_GetIPInfo(Context, &WasInterrupted);
  if (WasInterrupted || !Address ||
      isAllocator(_Unwind_GetRegionStart(Context))) {
    Own.Result.Last = Address ? End::Unsafe : End::Outermost;
    return _URC_END_OF_STACK;
  }
  if (!Own.Reached)
    return _URC_NO_REASON;
  // The walk begins on the runtime's stack, which may be anywhere.
  const auto *Top = reinterpret_cast<uintptr_t *>(_Unwind_GetCFA(Context));
  Own.Started |= Own.Reached < Top && Top <= Own.Reached + MaxSlotDepth;
  if (Own.Started)
    Own.note(Top, Address);
  return Own.Result.Length < Own.Result.Slots.size() ? _URC_NO_REASON
                                                     : _URC_END_OF_STACK;
}

/// Each slot that matches shows that the next is part of the stack.
__attribute__((no_sanitize("address", "thread"))) bool
CallChains::Chain::isCurrent(const void *From) const {
  if (Frame != From)
    return false;
  for (unsigned Index = 0; Index < Length; ++Index)
    if (*Slots[Index].Address != Slots[Index].Value)
      return false;
  return true;
}

bool CallChains::forbidAllocation(const void *Frame, const sigset_t &Blocked) {
  auto *Found = std::ranges::find_if(
      Known, [&](const Chain &C) { return C.isCurrent(Frame); });
  if (Found == Known.end()) {
    Found = &Known[Oldest++ % Known.size()];
    Found->Frame = Frame;
    Found->Last = End::Unknown;
    Found->Length = 0;
    Walk Frames = {*Found, static_cast<const uintptr_t *>(Frame)};
    _Unwind_Backtrace(Walk::step, &Frames);
  }
  if (Found->Last != End::Unknown)
    return Found->Last == End::Unsafe;
  // Without unwind tables there is only this, which is true of most handlers.
  if (!handledAmong(toWord(Blocked)))
    return false;
  if (Found->Length < Found->Slots.size())
    return true;
  Chain &Spare = Known[Oldest % Known.size()];
  Spare.Frame = nullptr;
  Spare.Last = End::Unknown;
  Walk Rest = {Spare, /*Reached=*/nullptr};
  _Unwind_Backtrace(Walk::step, &Rest);
  return Spare.Last != End::Outermost;
}
