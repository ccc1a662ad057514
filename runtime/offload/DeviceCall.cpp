//===- DeviceCall.cpp - Runs one call on a device -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/offload/DeviceCall.h"
#include "runtime/validation/PageAliases.h"
#include <cstring>
#include <numeric>

using namespace spwave::rt;

namespace {
class DeviceCall {
public:
  DeviceCall(const Call &C, const DeviceJob &Job, DeviceState &State)
      : C(C), Kernels(C.kernels()), Job(Job), State(State),
        Memory(State.Memory),
        Packs(Kernels.pack &&
              !(Job.Resident.Source &&
                Job.Resident.Source->matches(C, State.TrackPages))),
        Arrays(C, Job.Ranges, Packs, Memory, State.Mirrors),
        RecordBytes(C.Args.trips * C.Info.record_bytes) {}

  void run(Caller &From);

private:
  void placeSchedule() const;
  void layOutArguments();
  void sendArguments();
  void launch(void *Kernel, std::span<const Launch> Launches) const;
  void pack();

  const Call &C;
  const spwave_kernels &Kernels;
  const DeviceJob &Job;
  DeviceState &State;
  DeviceMemory &Memory;
  const bool Packs; ///< The tape is missing or stale.
  DeviceArrays Arrays;
  const size_t RecordBytes;
  spwave_launch Arguments = {};
  /// The start of DeviceState::Scratch: those, and the tables that they name.
  std::vector<char> Block;
};
} // namespace

template <typename T> static T *as(const DeviceBuffer &Buffer) {
  return reinterpret_cast<T *>(Buffer.get());
}

void DeviceCall::placeSchedule() const {
  if (!Job.Resident.Levels)
    Job.Resident = {Memory.copyOf(Job.Plan.Levels),
                    Memory.copyOf(Job.Plan.Order),
                    Job.Key ? Memory.copyOf(Job.Key->Recurrences) : nullptr,
                    Kernels.pack
                        ? Memory.allocate(Job.Plan.Items * sizeof(uint32_t))
                        : nullptr,
                    nullptr,
                    nullptr};
}

void DeviceCall::layOutArguments() {
  constexpr size_t Alignment = 256;
  size_t Total = sizeof Arguments;
  auto Take = [&](size_t Bytes) {
    Total = (Total + Alignment - 1) & -Alignment;
    return std::exchange(Total, Total + Bytes);
  };
  auto Append = [&](const void *Table, size_t Bytes) {
    size_t Offset = Take(Bytes);
    Block.resize(Total);
    std::copy_n(static_cast<const char *>(Table), Bytes, Block.data() + Offset);
    return Offset;
  };
  std::vector<int64_t> Shifts = Arrays.shifts();
  size_t EnvAt = Append(C.Args.env, Kernels.env_bytes),
         BasesAt = Append(C.Args.bases, C.Info.num_bases * sizeof(uintptr_t)),
         ShiftsAt = Append(Shifts.data(), std::span(Shifts).size_bytes()),
         RecordsAt = Take(RecordBytes),
         RowsAt = Take(C.Args.trips * Kernels.row_bytes);
  if (!State.Scratch || State.Scratch.get_deleter().Bytes < Total) {
    State.Scratch.reset();
    State.Scratch = Memory.allocate(Total);
  }

  char *Start = State.Scratch.get();
  Arguments.call.env = Start + EnvAt;
  Arguments.call.trips = C.Args.trips;
  Arguments.call.bases = reinterpret_cast<uintptr_t *>(Start + BasesAt);
  Arguments.call.recurrences = as<uint64_t>(Job.Resident.Recurrences);
  Arguments.call.records = Start + RecordsAt;
  Arguments.call.rows = Start + RowsAt;
  Arguments.shifts = reinterpret_cast<int64_t *>(Start + ShiftsAt);
  Arguments.levels = as<spwave_level>(Job.Resident.Levels);
  Arguments.order = as<uint32_t>(Job.Resident.Order);
  Arguments.steps = Job.Plan.Steps;
  Arguments.starts = as<uint32_t>(Job.Resident.Starts);
}

void DeviceCall::sendArguments() {
  Arguments.tape = as<uint32_t>(Job.Resident.Tape);
  std::memcpy(Block.data(), &Arguments, sizeof Arguments);
  Memory.upload(State.Scratch.get(), Block.data(), Block.size());
}

void DeviceCall::launch(void *Kernel, std::span<const Launch> Launches) const {
  for (auto [First, End, Blocks] : Launches)
    Memory.Target.launch(Kernel, Blocks, State.Scratch.get(), First, End);
  Memory.Moved->Launches += Launches.size();
  Memory.Target.wait();
}

/// Turns the number of each item's words into its start, and returns the length
/// of the tape. Neighbours interleave, and all get the room of the longest.
static uint64_t interleave(std::span<uint32_t> Items) {
  uint64_t Length = 0;
  while (!Items.empty()) {
    std::span Warp =
        Items.first(std::min<size_t>(Items.size(), SPWAVE_TAPE_PITCH));
    uint64_t Longest = std::ranges::max(Warp);
    std::iota(Warp.begin(), Warp.end(), static_cast<uint32_t>(Length));
    Length += Longest * SPWAVE_TAPE_PITCH;
    if (Length > UINT32_MAX - SPWAVE_TAPE_PITCH)
      throw GiveUp(SerialReason::OverLimit);
    Items = Items.subspan(Warp.size());
  }
  return Length;
}

/// The device packs its own mirrors, so no value crosses the bus twice.
void DeviceCall::pack() {
  ResidentSchedule &Resident = Job.Resident;
  Resident.Source.reset();
  Resident.Tape.reset();
  std::array Whole = {Job.Plan.whole()};
  sendArguments();
  launch(Job.Code.Pack, Whole);

  std::vector<uint32_t> Starts(Job.Plan.Items);
  size_t Bytes = std::span(Starts).size_bytes();
  Memory.download(Starts.data(), Resident.Starts.get(), Bytes);
  Resident.Tape = Memory.allocate(interleave(Starts) * sizeof(uint32_t));
  Memory.upload(Resident.Starts.get(), Starts.data(), Bytes);
  sendArguments();
  launch(Job.Code.Pack, Whole);
  Resident.Source = std::make_unique<TapeSource>(C, *Job.Key, State.TrackPages);
}

void DeviceCall::run(Caller &From) {
  // The records come first, to be aligned.
  auto *Records = reinterpret_cast<char *>(
      State.Stage.reserve(RecordBytes + Arrays.stageBytes()));
  placeSchedule();
  layOutArguments();
  Arrays.upload(Records + RecordBytes, State.TrackPages);
  releaseSignals(/*All=*/false);
  if (Packs)
    pack();
  sendArguments();
  launch(Job.Code.Run, Job.Plan.Launches);

  Memory.download(&Arguments.gave_up,
                  State.Scratch.get() + offsetof(spwave_launch, gave_up),
                  sizeof Arguments.gave_up);
  if (Arguments.gave_up)
    throw DeviceError(DeviceError::ThisCall,
                      "an iteration left the loop early, or met a value such "
                      "as a NaN that the device might treat otherwise");
  if (RecordBytes)
    Memory.download(Records, static_cast<char *>(Arguments.call.records),
                    RecordBytes);
  Arrays.download();

  // Nothing can fail from here on.
  Arrays.commit(Kernels.store_bytes);
  errno = From.Errno;
  From.Environment.install();
  if (C.Info.fold)
    C.Info.fold(&C.Args, Records, 0, C.Args.trips - 1);
  if (C.Info.resume)
    C.Info.resume(&C.Args);
  From = Caller();
}

void spwave::rt::runOnDevice(const Call &C, const DeviceJob &Job,
                             DeviceState &State, Caller &From) {
  if (Job.Ranges.touches(C, &errno, sizeof errno))
    throw GiveUp(SerialReason::TouchesErrno);
  // The threads of the CPU hash and copy the arrays.
  requireTeam();
  PageAliases Used;
  Used.add(C, Job.Ranges);
  if (Used.collide())
    throw GiveUp(SerialReason::Aliased);
  if (Used.mayRunHandler())
    throw GiveUp(SerialReason::MayFault);
  DeviceCall(C, Job, State).run(From);
}
