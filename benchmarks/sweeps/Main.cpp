//===- Main.cpp - Takes one measurement and prints it as JSON -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The runtime reads its settings once, so benchmarks/run starts this program
/// anew for each input, kernel and contender.
///
//===----------------------------------------------------------------------===//

#include "benchmarks/sweeps/Race.h"
#include "benchmarks/sweeps/Solve.h"
#include "benchmarks/sweeps/Triad.h"

#include <cstdio>
#include <cstdlib>
#include <omp.h>
#include <stdexcept>

using namespace spwave::bench;

static constexpr const char *Usage = R"(usage: one of
  machine TRIAD-ELEMENTS
  prepare FILE.mtx PATTERN
  race PATTERN gs|trsv CONTENDER EFFORT
  solve PATTERN CONTENDER ITERATIONS
  whole PATTERN gs|trsv CALLS
PATTERN is a file that `prepare` wrote, or grid:POINTS:SIDE:UNKNOWNS.
CONTENDER is serial, spwave, openmp, lanes, mkl or limit.)";

static Factory *findContender(const std::string &Name) {
  const std::pair<const char *, Factory *> All[] = {
      {"serial", makeSerial}, {"spwave", makeSpWave}, {"openmp", makeLevelSets},
      {"lanes", makeLanes},   {"mkl", makeMkl},       {"limit", makeLimit}};
  for (auto [Known, Make] : All)
    if (Name == Known)
      return Make;
  throw std::runtime_error(Usage);
}

static Kernel findKernel(const std::string &Name) {
  if (Name != "gs" && Name != "trsv")
    throw std::runtime_error(Usage);
  return Name == "gs" ? Kernel::GaussSeidel : Kernel::Triangular;
}

/// Pays what a process pays only once, such as starting threads and loading
/// MKL's kernels. SpWave is left out: its report would count the inspection.
static void warmUp(Kernel Kind, Factory *Make) {
  Problem Tiny = makeProblem(Kind, gridPattern(7, 4, 1));
  Vector B = randomVector(Tiny.rows(), 1), X = B;
  for (Factory *Each : {makeLimit, Make})
    if (Each != makeSpWave)
      Each(Tiny)->step(B.data(), X.data());
}

static bool isSpWaveAuto(Factory *Make) {
  const char *Schedule = std::getenv("SPWAVE_SCHEDULE");
  return Make == makeSpWave &&
         (!Schedule || std::string_view(Schedule) == "auto");
}

/// Says so if \p Pattern is not symmetric.
static bool requireSymmetry(const Matrix &Pattern) {
  if (isSymmetric(Pattern))
    return true;
  std::puts(R"({"skipped": "needs a symmetric pattern"})");
  return false;
}

static void printRace(Matrix Pattern, Kernel Kind, Factory *Make,
                      double Effort) {
  if (Make == makeMkl && Kind == Kernel::GaussSeidel &&
      !requireSymmetry(Pattern))
    return;
  int Nonzeros = Pattern.nonzeros();
  Problem P = makeProblem(Kind, std::move(Pattern));
  warmUp(Kind, Make);
  RaceResult R =
      race(P, Make, Make == makeLimit ? makeLimitOnOneThread : makeSerial,
           Effort, isSpWaveAuto(Make));
  std::printf(R"({"rows": %d, "nonzeros": %d, "matrix_bytes": %zu, )"
              R"("traffic_bytes": %zu, "set_up": %g, "serial_step": %g, )"
              R"("speed_up": %g, "extra_bytes": %zu, "correct": %d})"
              "\n",
              P.rows(), Nonzeros, P.matrixBytes(), P.trafficBytes(), R.SetUp,
              R.SerialStep, R.SpeedUp, R.ExtraBytes, R.Correct);
}

static void printSolve(Matrix Pattern, Factory *Make, int MaxIterations) {
  if (!requireSymmetry(Pattern))
    return;
  Problem P = makeProblem(Kernel::GaussSeidel, std::move(Pattern));
  warmUp(P.Kind, Make);
  SolveResult R = raceSolvers(P, Make, MaxIterations);
  std::printf(R"({"serial_seconds": %g, "seconds": %g, "iterations": %d, )"
              R"("correct": %d})"
              "\n",
              R.SerialSeconds, R.Seconds, R.Iterations, R.Correct);
}

static void printWhole(Matrix Pattern, Kernel Kind, int Calls) {
  WholeResult R = timeWholeRuns(makeProblem(Kind, std::move(Pattern)), Calls);
  std::printf(R"({"serial_seconds": %g, "seconds": %g, "correct": %d})"
              "\n",
              R.SerialSeconds, R.Seconds, R.Identical);
}

static void dispatch(const std::vector<std::string> &Args) {
  auto Is = [&](const char *Command, size_t Operands) {
    return Args.size() == Operands + 1 && Args[0] == Command;
  };
  if (Is("machine", 1)) {
    std::printf(R"({"threads": %d, "mkl": %d, "triad": %g})"
                "\n",
                omp_get_max_threads(), hasMkl(),
                triadBandwidth(std::stoul(Args[1])));
  } else if (Is("prepare", 2)) {
    savePattern(readPattern(Args[1]), Args[2]);
    std::puts("{}");
  } else if (Is("race", 4) && std::stod(Args[4]) > 0) {
    printRace(loadPattern(Args[1]), findKernel(Args[2]), findContender(Args[3]),
              std::stod(Args[4]));
  } else if (Is("solve", 3)) {
    printSolve(loadPattern(Args[1]), findContender(Args[2]),
               std::stoi(Args[3]));
  } else if (Is("whole", 3) && std::stoi(Args[3]) > 0) {
    printWhole(loadPattern(Args[1]), findKernel(Args[2]), std::stoi(Args[3]));
  } else {
    throw std::runtime_error(Usage);
  }
}

int main(int Count, char **Args) {
  try {
    dispatch({Args + 1, Args + Count});
  } catch (const std::exception &Error) {
    std::fprintf(stderr, "%s\n", Error.what());
    return 1;
  }
}
