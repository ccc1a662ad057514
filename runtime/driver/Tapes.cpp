//===- Tapes.cpp - Keeping a pattern's tapes fresh ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/Tapes.h"
#include "runtime/os/Host.h"
#include "runtime/validation/PageAliases.h"

using namespace spwave::rt;

bool spwave::rt::reserveTape(const CachedCall &On) {
  Unlocked Meanwhile(On.Held);
  std::lock_guard Charging(On.Shared.Lock);
  return On.Shared.Cache.chargeForTape(On.Entry);
}

static std::shared_ptr<PackedData> makeTape(const CachedCall &On,
                                            const LaneSchedule &Lanes,
                                            std::optional<BlankTape> Room) {
  const Pattern &Key = On.Entry.Key;
  Unlocked Meanwhile(On.Held);
  // A handler must not run on a worker, nor in the middle of a tape.
  PageAliases Used;
  Used.add(On.C, Key.Ranges);
  if (Used.mayRunHandler())
    return nullptr;
  Key.lendTables(On.C);
  return std::make_shared<PackedData>(On.C, Key, Lanes,
                                      Room ? std::move(*Room)
                                           : BlankTape(Lanes, Key.PackedBytes),
                                      On.Shared.Options.TrackPages);
}

Nanoseconds spwave::rt::pack(const CachedCall &On, PackedSchedule &Packed,
                             std::optional<BlankTape> Room) {
  Nanoseconds Start = now();
  std::shared_ptr<PackedData> Data;
  if (reserveTape(On))
    reasonOfFailure(
        [&] { Data = makeTape(On, *Packed.Lanes, std::move(Room)); });
  Nanoseconds Time = now() - Start;
  On.charge(Time);
  On.Entry.Packing.notePacking(Time);
  if (!Data)
    On.Entry.Packing.noteLoss();
  else if (On.Stats)
    ++On.Stats->Packings;
  Packed.Data = std::move(Data);
  return Time;
}

FoundTape spwave::rt::findTape(const CachedCall &On, PackedSchedule &Packed) {
  const Settings &Options = On.Shared.Options;
  if (!canPack(On.C, On.Entry.Key))
    return {};
  if (std::shared_ptr<PackedData> Data = Packed.Data) {
    if (Unlocked Meanwhile(On.Held); Data->matches(On.C, Options.TrackPages))
      return {Data};
    Packed.Data.reset();
    On.Entry.Packing.noteLoss();
  }
  if (Options.Schedule.Kind == Mode::Auto && !On.Entry.Packing.mayRepack())
    return {};
  Nanoseconds Time = pack(On, Packed);
  return {Packed.Data, Time};
}

void spwave::rt::dropUnusedTape(CacheEntry &Entry) {
  const Tuner &Choices = Entry.Choices;
  if (PackedSchedule *Best = Choices.variant(Tuner::Best).Packed.get();
      Best && Choices.prefersSerial() && Choices.isSettled() &&
      std::exchange(Best->Data, nullptr))
    Entry.Packing.noteLoss();
}
