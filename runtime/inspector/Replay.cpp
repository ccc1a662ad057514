//===- Replay.cpp - Runs the part of a loop that finds indices ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/Replay.h"
#include "runtime/graph/Graph.h"
#include "runtime/inspector/Shadow.h"
#include "runtime/support/Limits.h"
#include <cstring>

using namespace spwave::rt;

void ReplayResult::writeBack(const Call &C) const noexcept {
  for (const Stores &Own : Outcome)
    for (const char *Next = Own.Values.data(); Range R : Own.Offsets)
      std::memcpy(reinterpret_cast<void *>(C.base(Own.Array) + R.Low),
                  std::exchange(Next, Next + R.size()), R.size());
}

size_t ReplayResult::bytes() const {
  size_t Total = Starts.size() * sizeof(int64_t) + LogBytes;
  for (const Stores &Own : Outcome)
    Total += Own.Offsets.size() * sizeof(Range) + Own.Values.size();
  for (const FreshPages &Image : Images)
    Total += Image.get_deleter().Bytes;
  return Total;
}

namespace {
class Replayer : public spwave_replay {
public:
  explicit Replayer(const Call &C);

  ReplayResult run(Deadline Due, std::vector<RangeList> &Touched) &&;
  void growLog();
  template <typename Callable> bool attempt(Callable Action) {
    return Reads.attempt(Action);
  }

  std::vector<Shadow> Shadows;

private:
  uint32_t runIterations(uint32_t Begin, uint32_t End);
  void keepOutcome();

  const Call &C;
  Recorder Reads;
  std::vector<size_t> Accesses; ///< For each shadow.
  std::vector<spwave_shadow> Windows;
  std::vector<uint64_t> Carried;
  char *Latest = nullptr; ///< Where the log of the current iteration starts.
  ReplayResult Result;
};
} // namespace

Replayer::Replayer(const Call &C)
    : spwave_replay{}, C(C), Reads(C), Carried(C.Info.num_carried) {
  for (size_t A = 0; A < C.accesses().size(); ++A)
    if (C.accesses()[A].role == SPWAVE_REPLAYED)
      Accesses.push_back(A);
  Windows.resize(Accesses.size());
  for (size_t A : Accesses)
    Shadows.emplace_back(C, C.accesses()[A], Windows[Shadows.size()], Reads);
  shadows = Windows.data();
  carried = Carried.data();
  Result.Starts.resize(C.Args.trips);
  growLog();
}

/// An iteration's values lie together, so those so far move to the new piece.
void Replayer::growLog() {
  constexpr size_t Least = size_t{1} << 16;
  size_t Size =
      std::max({Least, Result.LogBytes / 4, 2 * size_t(log - Latest)});
  char *Piece =
      Result.Log.emplace_back(std::make_unique_for_overwrite<char[]>(Size))
          .get();
  Result.LogBytes += Size;
  log = std::copy(std::exchange(Latest, Piece), log, Piece);
  log_limit = Piece + Size - sizeof(uint64_t);
}

uint32_t Replayer::runIterations(uint32_t Begin, uint32_t End) {
  for (uint32_t Iteration = Begin; Iteration < End; ++Iteration) {
    Latest = log;
    if (uint32_t Verdict = C.Info.replay(&C.Args, &Reads, this, Iteration))
      return Verdict;
    Result.Starts[Iteration] = reinterpret_cast<intptr_t>(Latest) -
                               reinterpret_cast<intptr_t>(Result.Starts.data());
  }
  return SPWAVE_INSPECTED;
}

void Replayer::keepOutcome() {
  for (size_t Index = 0; Index < Shadows.size(); ++Index) {
    ReplayResult::Stores &Own = Result.Outcome.emplace_back(
        C.accesses()[Accesses[Index]].array, Shadows[Index].stored());
    Own.Values.reserve(bytesIn(Own.Offsets));
    const char *Image = Shadows[Index].image();
    for (Range R : Own.Offsets)
      Own.Values.insert(Own.Values.end(), Image + R.Low, Image + R.High);
  }
}

ReplayResult Replayer::run(Deadline Due, std::vector<RangeList> &Touched) && {
  if (C.Args.trips > MaxTrips)
    throw GiveUp(SerialReason::OverLimit);
  // The direct inspector has yet to go over the log.
  uint32_t Last = C.Args.trips - 1;
  Forecast End(Due, Last / Graph::BlockSize + 1, /*Weight=*/1.25);
  for (uint32_t Begin = 0; Begin < Last; Begin += Graph::BlockSize) {
    Reads.run(
        [&] {
          return runIterations(Begin, std::min(Begin + Graph::BlockSize, Last));
        },
        Due);
    End.notePart();
  }
  keepOutcome();
  Reads.run([&] { return runIterations(Last, Last + 1); }, Due);

  for (size_t A = 0; A < C.accesses().size(); ++A)
    Touched.push_back(Reads.touched(A));
  Result.Supplied.push_back(
      reinterpret_cast<const char *>(Result.Starts.data()));
  for (size_t Index = 0; Index < Shadows.size(); ++Index) {
    Shadow &Own = Shadows[Index];
    Touched[Accesses[Index]] = Result.Outcome[Index].Offsets;
    Touched[Accesses[Index] + 1] = Own.fetched();
    Result.Supplied.push_back(Own.image());
    Result.Images.push_back(Own.takeImage());
  }
  return std::move(Result);
}

ReplayResult spwave::rt::replay(const Call &C, Deadline Due,
                                std::vector<RangeList> &Touched) {
  return Replayer(C).run(Due, Touched);
}

int spwave_cover(spwave_replay *Replay, uint32_t Shadow, uintptr_t Address) {
  auto &R = static_cast<Replayer &>(*Replay);
  return R.attempt([&] { R.Shadows[Shadow].cover(Address); });
}

int spwave_fetch(spwave_replay *Replay, uint32_t Shadow, uint64_t Element) {
  auto &R = static_cast<Replayer &>(*Replay);
  return R.attempt([&] { R.Shadows[Shadow].fetch(Element); });
}

int spwave_pin(spwave_replay *Replay, uint32_t Shadow, uintptr_t Low,
               uintptr_t High) {
  auto &R = static_cast<Replayer &>(*Replay);
  return R.attempt([&] { R.Shadows[Shadow].pin(Low, High); });
}

int spwave_grow_log(spwave_replay *Replay) {
  auto &R = static_cast<Replayer &>(*Replay);
  return R.attempt([&] { R.growLog(); });
}
