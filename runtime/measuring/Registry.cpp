//===- Registry.cpp - The sites and events of all modules -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/measuring/Registry.h"
#include <span>

using namespace spwave::rt;

void Registry::add(spwave_module &Module) {
  if (Module.num_sites > MaxSites - Sites.size())
    return;
  auto FirstText = static_cast<uint32_t>(Texts.size());
  size_t FirstSite = Sites.size(), FirstEvent = Events.size();
  for (const char *Text = Module.texts; *Text; Text += Texts.back().size() + 1)
    Texts.emplace_back(Text);
  for (uint32_t Index = 0; Index < Module.num_sites; ++Index) {
    Sites.push_back(FirstText + Index);
    Wanted[FirstSite + Index] = IsSerial[FirstSite + Index] =
        Module.wanted[Index];
  }
  for (spwave_event E : std::span(Module.events, Module.num_events))
    Events.push_back({E.kind, FirstText + E.variable, FirstText + E.place});
  Module.first_event = FirstEvent;
  Module.wanted = Wanted.data() + FirstSite;
}
