//===- Scheduler.cpp - The schedules that each mode uses ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/Scheduler.h"
#include "runtime/LevelSets.h"
#include "runtime/PointToPoint.h"
#include "runtime/Scramble.h"
#include "runtime/Team.h"
#include <cstdio>

using namespace spwave::rt;

static long env(const char *N, long D) { return getenv(N) ? atol(getenv(N)) : D; }

std::vector<Schedule> spwave::rt::buildSchedules(const Graph &G,
                                                 ScheduleSetting Setting,
                                                 unsigned Threads) {
  std::vector<Schedule> Result;
  if (Setting.Kind == Mode::LevelSet) {
    Result.push_back(scheduleLevelSets(G, Threads));
  } else if (Setting.Kind == Mode::Scramble) {
    Result.push_back(scheduleScrambled(G, Setting.Seed));
  } else {
    RunGraph Runs(G, env("RUN", 512));
    TaskPartition P = growTasks(Runs, Threads, env("Q", 16384));
    Result.push_back(schedulePointToPoint(G, Runs, P, env("LANES", 2)));
    if (getenv("V")) { uint64_t T = 0; for (uint32_t R = 0; R < Runs.size(); ++R) T += Runs.work(R);
      fprintf(stderr, "runs %u tasks %zu waits %zu sim %.2f\n", Runs.size(), P.Tasks.size(), Result[0].Waits.size(), 1.0 * T / P.Makespan); }
  }
  return Result;
}
