//===- Durations.h - Units for the times that tests make up ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_RUNTIME_UNIT_DURATIONS_H
#define SPWAVE_TEST_RUNTIME_UNIT_DURATIONS_H

#include "runtime/support/Clock.h"

constexpr spwave::rt::Nanoseconds Millisecond = 1'000'000;

#endif // SPWAVE_TEST_RUNTIME_UNIT_DURATIONS_H
