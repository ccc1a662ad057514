//===- Watching.h - What the tests of page tracking share -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_RUNTIME_UNIT_WATCHING_H
#define SPWAVE_TEST_RUNTIME_UNIT_WATCHING_H

#include "runtime/memory/PageTracker.h"
#include "runtime/memory/WriteProtection.h"
#include <fstream>
#include <gtest/gtest.h>
#include <span>
#include <sstream>

namespace spwave::test {

inline rt::RangeList addressesOf(std::span<const int> Data) {
  auto Low = reinterpret_cast<intptr_t>(Data.data());
  return {{Low, Low + static_cast<int64_t>(Data.size_bytes())}};
}

/// The memory that is registered for write protection, as the kernel tells it.
inline rt::RangeList findRegistered() {
  rt::RangeSet Registered;
  rt::Range Area = {};
  std::ifstream Maps("/proc/self/smaps");
  for (std::string Line; std::getline(Maps, Line);) {
    if (Line.starts_with("VmFlags:") && Line.find(" uw") != std::string::npos)
      Registered.insert(Area);
    uint64_t Low = 0, High = 0;
    if (char Dash = 0;
        std::istringstream(Line) >> std::hex >> Low >> Dash >> High &&
        Dash == '-')
      Area = {static_cast<int64_t>(Low), static_cast<int64_t>(High)};
  }
  return Registered.list();
}

/// Skips its tests where the kernel cannot track writes.
class NeedsTracking : public testing::Test {
protected:
  void SetUp() override {
    static const bool Available = rt::WriteProtection().isOpen();
    if (!Available)
      GTEST_SKIP() << "needs userfaultfd with asynchronous write protection "
                      "(Linux 6.7), which is missing or forbidden here";
  }
};

} // namespace spwave::test

#endif // SPWAVE_TEST_RUNTIME_UNIT_WATCHING_H
