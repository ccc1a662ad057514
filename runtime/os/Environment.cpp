//===- Environment.cpp - The variables that libomp is shown ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Environment.h"
#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string_view>
#include <unistd.h>

using namespace spwave::rt;

/// More threads or processors than this are a mistake.
static constexpr unsigned MaxCount = 32768;

/// Reads numbers from \p Least up, with one of \p Separators between each two
/// and any spaces around them. Returns the first, or nothing if \p Text is not
/// such a list.
static std::optional<unsigned>
parseList(std::string_view Text, std::string_view Separators, unsigned Least) {
  std::optional<unsigned> First;
  for (const char *Next = Text.begin();; ++Next) {
    auto SkipSpaces = [&](const char *From) {
      return std::find_if(From, Text.end(),
                          [](char C) { return C != ' ' && C != '\t'; });
    };
    unsigned Number = 0;
    auto [Stop, Error] = std::from_chars(SkipSpaces(Next), Text.end(), Number);
    if (Error != std::errc() || Number < Least || Number > MaxCount)
      return std::nullopt;
    First = First.value_or(Number);
    Next = SkipSpaces(Stop);
    if (Next == Text.end())
      return First;
    if (Separators.find(*Next) == std::string_view::npos) {
      if (Next == Stop || Separators.find(' ') == std::string_view::npos)
        return std::nullopt;
      --Next;
    }
  }
}

static std::optional<unsigned> parseThreads(std::string_view Text) {
  return parseList(Text, ",", 1);
}

unsigned spwave::rt::requestedThreads() {
  static const unsigned Threads = [] {
    const char *Text = std::getenv("OMP_NUM_THREADS");
    std::optional<unsigned> Count = Text ? parseThreads(Text) : 0;
    if (!Count)
      std::fprintf(stderr,
                   "spwave: warning: OMP_NUM_THREADS='%s' is not a number from "
                   "1 to %u; using the default\n",
                   Text, MaxCount);
    return Count.value_or(0);
  }();
  return Threads;
}

static bool isAnySet(std::initializer_list<const char *> Names) {
  return std::ranges::any_of(
      Names, [](const char *Name) { return std::getenv(Name) != nullptr; });
}

bool spwave::rt::isBindingRequested() {
  static const bool Any = isAnySet(
      {"OMP_PROC_BIND", "OMP_PLACES", "KMP_AFFINITY", "GOMP_CPU_AFFINITY"});
  return Any;
}

bool spwave::rt::isWaitingSpecified() {
  static const bool Any =
      isAnySet({"OMP_WAIT_POLICY", "KMP_BLOCKTIME", "KMP_LIBRARY"});
  return Any;
}

static bool isSafe(std::string_view Name, std::string_view Value,
                   bool OnlyForLoops) {
  static constexpr std::array<std::string_view, 9> Extensions = {
      "KMP_DETERMINISTIC_REDUCTION",
      "KMP_AFFINITY",
      "KMP_BLOCKTIME",
      "KMP_DYNAMIC_MODE",
      "KMP_HW_SUBSET",
      "KMP_LIBRARY",
      "KMP_INHERIT_FP_CONTROL",
      "KMP_STACKSIZE",
      "KMP_WARNINGS"};
  if (Name == "OMP_NUM_THREADS")
    return parseThreads(Value).has_value();
  if (!OnlyForLoops)
    return true;
  if (Name == "GOMP_CPU_AFFINITY")
    return parseList(Value, " ,-", 0).has_value();
  // libomp fails an assertion on a place that is to be left out.
  if (Name == "OMP_PLACES")
    return Value.find('!') == std::string_view::npos;
  if (Name.starts_with("KMP_"))
    return std::ranges::find(Extensions, Name) != Extensions.end();
  return !Name.starts_with("OMP_DISPLAY_") && Name != "OMP_TOOL_VERBOSE_INIT";
}

namespace {
/// A thread may be reading a copy at any time, so none is freed. libomp starts
/// once, unless all of the program's threads leave it.
struct EnvironmentCopy {
  std::vector<std::string> Settings;
  std::vector<char *> Entries = {};
  const EnvironmentCopy *Earlier = nullptr;
};
} // namespace

static constinit std::atomic<const EnvironmentCopy *> LatestCopy = nullptr;

VettedEnvironment::VettedEnvironment(std::vector<std::string> Settings,
                                     bool OnlyForLoops)
    : Original(environ) {
  auto Copy = std::make_unique<EnvironmentCopy>();
  Copy->Settings = std::move(Settings);
  for (std::string &Setting : Copy->Settings)
    Copy->Entries.push_back(Setting.data());
  for (char **Entry = Original; Entry && *Entry; ++Entry) {
    std::string_view Text = *Entry, Name = Text.substr(0, Text.find('='));
    bool Replaced = std::ranges::any_of(Copy->Settings, [&](const auto &Own) {
      return Own.starts_with(Text.substr(0, Name.size() + 1));
    });
    if (Name == Text ||
        (!Replaced && isSafe(Name, Text.substr(Name.size() + 1), OnlyForLoops)))
      Copy->Entries.push_back(*Entry);
  }
  Copy->Entries.push_back(nullptr);
  Vetted = Copy->Entries.data();
  Copy->Earlier = LatestCopy.exchange(Copy.get());
  std::atomic_ref(environ).store(Copy.release()->Entries.data());
}

VettedEnvironment::~VettedEnvironment() {
  // If another thread has added a variable, that copy is the program's now.
  std::atomic_ref(environ).compare_exchange_strong(Vetted, Original);
}
