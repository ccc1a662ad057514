//===- Main.cpp - Asks the scheduler's model, and prints JSON -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "benchmarks/model/SweepGraph.h"
#include "runtime/scheduler/Scheduler.h"

#include <cstdio>
#include <stdexcept>

using namespace spwave::bench;
using namespace spwave::rt;

static constexpr const char *Usage = "usage: bench-model PATTERN";
static constexpr unsigned MaxThreads = 64;

/// The efficiency of the p2p schedule, by number of threads.
static void printEfficiencies(const Matrix &Pattern) {
  Graph G = sweepGraph(Pattern);
  for (unsigned Threads = 2; Threads <= MaxThreads; Threads *= 2) {
    ChunkGraph Chunks = cutChunks(G, Threads);
    uint64_t Makespan = partition(Chunks, {Threads}).Makespan;
    std::printf(R"(%s"%u": %g)", Threads == 2 ? "{" : ", ", Threads,
                static_cast<double>(Chunks.totalWork()) /
                    static_cast<double>(Makespan * Threads));
  }
  std::puts("}");
}

int main(int Count, char **Args) {
  try {
    if (Count != 2)
      throw std::runtime_error(Usage);
    printEfficiencies(loadPattern(Args[1]));
  } catch (const std::exception &Error) {
    std::fprintf(stderr, "%s\n", Error.what());
    return 1;
  }
}
