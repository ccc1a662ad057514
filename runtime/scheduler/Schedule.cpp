//===- Schedule.cpp - An order of iterations for a team of threads --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/Schedule.h"
#include <algorithm>

using namespace spwave::rt;

void Schedule::dropLastIteration() {
  uint32_t Position = --Size;
  while (Order[Position] != Size)
    --Position;
  std::copy(Order.get() + Position + 1, Order.get() + Size + 1,
            Order.get() + Position);
  for (std::vector<Task> &Tasks : TasksByThread)
    for (Task &T : Tasks) {
      T.Begin -= T.Begin > Position;
      T.End -= T.End > Position;
    }
}
