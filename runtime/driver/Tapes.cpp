//===- Tapes.cpp - Keeping a pattern's tapes fresh ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/Tapes.h"
#include "runtime/os/Host.h"
#include "runtime/validation/PageAliases.h"

using namespace spwave::rt;

static bool hasRoom(const CachedCall &On) {
  std::lock_guard Charging(On.Shared.Lock);
  return On.Shared.Cache.chargeForTape(On.Entry);
}

std::shared_ptr<PackedData> spwave::rt::pack(const CachedCall &On,
                                             PackedSchedule &Packed) {
  Nanoseconds Start = now();
  std::shared_ptr<PackedData> Data;
  if (Unlocked Meanwhile(On.Held); hasRoom(On))
    reasonOfFailure([&] {
      // A handler must not run on a worker, nor in the middle of a tape.
      PageAliases Used;
      Used.add(On.C, On.Entry.Key.Ranges);
      if (hasFaultHandler() && Used.mayFault())
        return;
      On.Entry.Key.lendRecurrences(On.C);
      Data = std::make_shared<PackedData>(On.C, On.Entry.Key, *Packed.Lanes,
                                          On.Shared.Options.TrackPages);
    });
  On.Entry.Packing.notePacking(now() - Start);
  if (!Data)
    On.Entry.Packing.noteLoss();
  else if (On.Stats)
    ++On.Stats->Packings;
  return Packed.Data = Data;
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
  Nanoseconds Start = now();
  FoundTape New = {pack(On, Packed), now() - Start};
  On.charge(New.PackingTime);
  return New;
}

void spwave::rt::dropUnusedTape(CacheEntry &Entry) {
  const Tuner &Choices = Entry.Choices;
  if (PackedSchedule *Best = Choices.variant(Tuner::Best).Packed.get();
      Best && Choices.prefersSerial() && Choices.isSettled() &&
      std::exchange(Best->Data, nullptr))
    Entry.Packing.noteLoss();
}
