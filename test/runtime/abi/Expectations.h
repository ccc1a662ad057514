//===- Expectations.h - What each schedule setting promises ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// These tests run under every value of SPWAVE_SCHEDULE. Results must always be
/// those of the original loop. How calls are run is fixed for all but `auto`.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_RUNTIME_ABI_EXPECTATIONS_H
#define SPWAVE_TEST_RUNTIME_ABI_EXPECTATIONS_H

#include "test/runtime/callers/HandLoop.h"
#include "test/runtime/callers/System.h"
#include <algorithm>
#include <cstdlib>
#include <gtest/gtest.h>
#include <string_view>

namespace spwave::test {

inline std::string_view scheduleName() {
  const char *Name = std::getenv("SPWAVE_SCHEDULE");
  return Name ? Name : "auto";
}

inline bool isForced() {
  std::string_view Name = scheduleName();
  return Name == "levelset" || Name == "p2p" || Name.starts_with("scramble");
}

struct Counts {
  unsigned Inspections = 0, Completed = 0, RolledBack = 0;

  bool operator==(const Counts &) const = default;
};

inline std::ostream &operator<<(std::ostream &Out, Counts C) {
  return Out << C.Inspections << " inspections, " << C.Completed
             << " completed and " << C.RolledBack << " rolled-back calls";
}

/// Checks what \p Loop has done so far, given what a forced schedule does.
inline testing::AssertionResult hasCounts(const HandLoop &Loop, Counts Forced) {
  Counts Seen = {Loop.Inspections, Loop.Completed,
                 Loop.Started - Loop.Completed};
  if (isForced() ? Seen == Forced
                 : scheduleName() != "serial" || Seen == Counts{})
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "saw " << Seen;
}

/// Runs \p Loop both ways from the same contents of \p Output, and compares.
template <typename Array>
testing::AssertionResult matchesOriginal(HandLoop &Loop, Array &Output) {
  const std::vector Before(Output.begin(), Output.end());
  Loop.runOriginal();
  const std::vector Expected(Output.begin(), Output.end());
  std::ranges::copy(Before, Output.begin());
  Loop.run();
  auto Wrong = std::ranges::mismatch(Expected, Output).in1;
  if (Wrong == Expected.end())
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "element " << Wrong - Expected.begin() << " differs";
}

} // namespace spwave::test

#endif // SPWAVE_TEST_RUNTIME_ABI_EXPECTATIONS_H
