//===- Main.cpp - Asks the scheduler's model, and prints JSON -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "benchmarks/model/Calibration.h"
#include "benchmarks/model/SweepGraph.h"
#include "runtime/scheduler/Scheduler.h"

#include <cinttypes>
#include <cstdio>
#include <stdexcept>

using namespace spwave::bench;
using namespace spwave::rt;

static constexpr const char *Usage = "usage: simulate|calibrate PATTERN";
static constexpr unsigned MaxThreads = 64;

/// The efficiency of the p2p schedule, by number of threads.
static void printEfficiencies(const Matrix &Pattern) {
  Graph G = sweepGraph(Pattern);
  for (unsigned Threads = 2; Threads <= MaxThreads; Threads *= 2) {
    ChunkGraph Chunks = cutChunks(G, Threads);
    uint64_t Makespan = partition(Chunks, Threads, {}).Makespan;
    std::printf(R"(%s"%u": %g)", Threads == 2 ? "{" : ", ", Threads,
                static_cast<double>(Chunks.totalWork()) /
                    static_cast<double>(Makespan * Threads));
  }
  std::puts("}");
}

static void printCosts(Matrix Pattern) {
  ModelCosts Model = modelCosts();
  MeasuredCosts Real = measureCosts(std::move(Pattern));
  std::printf(R"({"model_task": %)" PRIu64 R"(, "model_signal": %)" PRIu64
              R"(, "unit": %g, "task": %g, "signal": %g, "efficiency": %g, )"
              R"("simulated_efficiency": %g})"
              "\n",
              Model.Task, Model.Signal, Real.Unit, Real.Task, Real.Signal,
              Real.Efficiency, Real.SimulatedEfficiency);
}

int main(int Count, char **Args) {
  try {
    std::string_view Command = Count == 3 ? Args[1] : "";
    if (Command == "simulate")
      printEfficiencies(loadPattern(Args[2]));
    else if (Command == "calibrate")
      printCosts(loadPattern(Args[2]));
    else
      throw std::runtime_error(Usage);
  } catch (const std::exception &Error) {
    std::fprintf(stderr, "%s\n", Error.what());
    return 1;
  }
}
