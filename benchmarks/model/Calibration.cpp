//===- Calibration.cpp - The scheduler's costs, assumed and measured ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "benchmarks/model/Calibration.h"
#include "benchmarks/model/SweepGraph.h"
#include "benchmarks/sweeps/Problem.h"
#include "benchmarks/sweeps/Timing.h"
#include "runtime/executor/Execution.h"
#include "runtime/scheduler/Scheduler.h"

#include <omp.h>
#include <stdexcept>

using namespace spwave::bench;
using namespace spwave::rt;

static constexpr int Repeats = 15;
static constexpr uint32_t TasksPerThread = 2000;

ModelCosts spwave::bench::modelCosts() {
  // Two equal iterations that both follow a first. One thread takes one task,
  // and two threads take two tasks and a signal.
  const int32_t Edges[] = {-1, -2};
  const spwave_tally Tallies[] = {{0, 1}, {1, 1'000'000}, {2, 1'000'000}};
  Graph Fork(3);
  Fork.setBlock(0, Edges, Tallies);
  ChunkGraph Chunks(Fork, /*MaxWork=*/1);
  uint64_t Task =
      growTasks(Chunks, 1, {1, Chunks.totalWork(), false}).Makespan -
      Chunks.totalWork();
  uint64_t Forked = growTasks(Chunks, 2, {1, 1, false}).Makespan;
  return {Task, Forked - 2 * Task - Chunks.work(0) - Chunks.work(2)};
}

using Plan = std::shared_ptr<const Schedule>;

/// Runs \p Row for each iteration of \p S, as an executor would.
template <typename Callable>
static double secondsToRun(const Plan &S, Callable Row) {
  // A loop that declares no accesses leaves the runtime nothing to check.
  spwave_loop_info Info = {};
  auto Body = [](const spwave_call *Call, spwave_worker *Worker) {
    Callable Own = *static_cast<Callable *>(Call->env);
    while (const spwave_task *Task = spwave_next_task(Worker))
      for (uint32_t I : std::span(Task->begin, Task->end))
        Own(static_cast<int>(I));
  };
  spwave_executor InPlace = {SPWAVE_IN_PLACE, Body};
  Info.executors = &InPlace;
  Info.num_executors = 1;
  spwave_call Args = {};
  Args.env = &Row;
  Args.trips = 1;
  Call C = {Info, Args};
  Execution Run(
      C, {std::make_shared<Footprint>(C, std::vector<RangeList>()), S}, {}, {});

  Stopwatch Watch;
  Run.run(2);
  double Time = Watch.seconds();
  if (Run.teamSize() != 2)
    throw std::runtime_error("measuring the costs takes two threads");
  return Time;
}

/// The time of one of a thread's empty tasks. If the threads \p Alternate, each
/// task waits for the other thread's latest.
static double secondsPerEmptyTask(bool Alternate) {
  auto S = std::make_shared<Schedule>(0, 2);
  for (uint32_t Thread : {0, 1})
    for (uint32_t Task = 0; Task < TasksPerThread; ++Task) {
      auto Wait = static_cast<uint32_t>(S->Waits.size());
      S->Waits.push_back({1 - Thread, Alternate ? Task + Thread : 0});
      S->TasksByThread[Thread].push_back({0, 0, Wait, Wait + 1, Thread});
    }
  std::vector<double> Times(Repeats);
  for (double &Time : Times)
    Time = secondsToRun(S, [](int) {}) / TasksPerThread;
  return median(Times);
}

MeasuredCosts spwave::bench::measureCosts(Matrix Pattern) {
  ChunkGraph Chunks = cutChunks(sweepGraph(Pattern), 2);
  TaskPartition Tasks = partition(Chunks, 2, {});
  Plan Waiting =
      std::make_shared<Schedule>(schedulePointToPoint(Chunks, Tasks));
  auto Free = std::make_shared<Schedule>(schedulePointToPoint(Chunks, Tasks));
  for (Schedule::Wait &Wait : Free->Waits)
    Wait.Value = 0;

  Problem P = makeProblem(Kernel::GaussSeidel, std::move(Pattern));
  const Vector B = randomVector(P.rows(), 1);
  Vector Shared = B, Own[] = {B, B};
  // With no waits, each thread needs a vector to itself.
  auto Relax = [&, A = MatrixView(P.A)](double *X, int I) {
    X[I] = A.relax(I, P.InverseDiagonal.data(), B.data(), X);
  };
  std::vector<double> FreeTimes, Ratios;
  for (int Round = 0; Round < Repeats; ++Round) {
    FreeTimes.push_back(secondsToRun(
        Free, [&, X = static_cast<double *>(nullptr)](int I) mutable {
          if (!X)
            X = Own[omp_get_thread_num()].data();
          Relax(X, I);
        }));
    Ratios.push_back(FreeTimes.back() / secondsToRun(Waiting, [&](int I) {
                       Relax(Shared.data(), I);
                     }));
  }

  double WorkPerThread = static_cast<double>(Chunks.totalWork()) / 2;
  double Task = secondsPerEmptyTask(/*Alternate=*/false);
  return {median(FreeTimes) / WorkPerThread, Task,
          secondsPerEmptyTask(/*Alternate=*/true) / 2 - Task, median(Ratios),
          WorkPerThread / static_cast<double>(Tasks.Makespan)};
}
