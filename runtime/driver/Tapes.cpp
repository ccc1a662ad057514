//===- Tapes.cpp - Keeping a pattern's tapes fresh ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/Tapes.h"

using namespace spwave::rt;

std::shared_ptr<PackedData> Tapes::pack(PackedSchedule &Packed) {
  Nanoseconds Start = now();
  std::shared_ptr<PackedData> Data;
  {
    Unlocked Meanwhile(Held);
    std::unique_lock Charging(Shared.Lock);
    bool HasRoom = Shared.Cache.chargeForTape(Entry);
    Charging.unlock();
    if (HasRoom)
      reasonOfFailure([&] {
        Data = std::make_shared<PackedData>(C, Entry.Key, *Packed.Lanes,
                                            Shared.Options.TrackPages);
      });
  }
  Nanoseconds Time = now() - Start;
  PackingTime += Time;
  Entry.Packing.notePacking(Time);
  if (!Data)
    Entry.Packing.noteLoss();
  if (Stats && Data) {
    ++Stats->Packings;
    Stats->TapeBytes = Data->tape().bytes();
  }
  return Packed.Data = Data;
}

std::shared_ptr<PackedData> Tapes::find(PackedSchedule &Packed) {
  if (!canPack(C, Entry.Key))
    return nullptr;
  if (std::shared_ptr<PackedData> Data = Packed.Data) {
    if (Unlocked Meanwhile(Held); Data->matches(C, Shared.Options.TrackPages))
      return Data;
    Packed.Data.reset();
    Entry.Packing.noteLoss();
  }
  bool IsForced = Shared.Options.Schedule.Kind != Mode::Auto;
  return IsForced || Entry.Packing.mayRepack() ? pack(Packed) : nullptr;
}
