//===- Modules.cpp - The loops of modules that are unloaded ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/Modules.h"
#include "runtime/driver/HiddenInspection.h"

using namespace spwave::rt;

namespace {
struct ModuleLoops {
  std::vector<LoopDriver *> Loops; ///< Context::Lock guards it.
  ModuleLoops *NextUnloaded = nullptr;
};
} // namespace

static constinit std::atomic<ModuleLoops *> Unloaded = nullptr;

static void pushUnloaded(ModuleLoops *Gone) {
  while (!Unloaded.compare_exchange_weak(Gone->NextUnloaded, Gone))
    ;
}

void spwave::rt::addToModule(LoopDriver &Loop, void **Module) {
  if (!Module)
    return;
  std::atomic_ref State(*Module);
  void *Own = State;
  if (!Own)
    State = Own = new ModuleLoops;
  static_cast<ModuleLoops *>(Own)->Loops.push_back(&Loop);
}

void spwave::rt::forgetUnloaded(Context &Shared) {
  if (!Unloaded.load(std::memory_order_relaxed))
    return;
  std::lock_guard Held(Shared.Lock);
  for (ModuleLoops *Next = Unloaded.exchange(nullptr); Next;) {
    ModuleLoops *Gone = std::exchange(Next, Next->NextUnloaded);
    std::erase_if(Gone->Loops, [](LoopDriver *Loop) { return Loop->forget(); });
    if (Gone->Loops.empty())
      delete Gone;
    else
      pushUnloaded(Gone);
  }
}

void spwave_unload_module(void **Module) {
  if (void *Own = std::atomic_ref(*Module).exchange(nullptr))
    pushUnloaded(static_cast<ModuleLoops *>(Own));
  cancelHiddenInspection();
}
