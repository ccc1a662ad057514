//===- Shadow.h - A replay's copy of one array ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_SHADOW_H
#define SPWAVE_RUNTIME_INSPECTOR_SHADOW_H

#include "runtime/inspector/Recorder.h"
#include "runtime/support/FreshPages.h"

namespace spwave::rt {

/// Grows to cover what a replay touches. Members that change it throw GiveUp.
class Shadow {
public:
  /// Keeps \p Window up to date.
  Shadow(const Call &C, const spwave_access &Info, spwave_shadow &Window,
         Recorder &Probe)
      : Base(C.base(Info.array)), Bytes(Info.granule),
        IsSettled(Info.flags & SPWAVE_SETTLED), Window(Window), Probe(Probe) {}

  void cover(uintptr_t Address);
  void fetch(uint64_t Element);
  void pin(uintptr_t Low, uintptr_t High);

  // These are offsets from the array's base.
  RangeList stored() const;
  /// What has been read before it was written. The replay holds only while that
  /// is the same.
  const RangeList &fetched() { return Fetched.list(); }

  /// What stands for the base. It changes as the shadow grows.
  const char *image() const { return Window.values - First * Bytes; }
  /// The memory of the image, if the executor needs that.
  FreshPages takeImage() {
    return IsSettled ? std::move(Values) : FreshPages();
  }

private:
  uintptr_t Base;
  int64_t Bytes;
  bool IsSettled;
  spwave_shadow &Window;
  Recorder &Probe;
  int64_t First = 0; ///< The index in the array of the first element.
  FreshPages Values, States, Pins; ///< What the window points to.
  RangeSet Fetched;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_SHADOW_H
