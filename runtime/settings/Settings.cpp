//===- Settings.cpp - The runtime's environment variables -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/settings/Settings.h"
#include "runtime/os/Host.h"
#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <sys/utsname.h>
#include <unistd.h>

using namespace spwave::rt;

std::optional<ScheduleSetting>
spwave::rt::parseSchedule(std::string_view Text) {
  static constexpr std::pair<std::string_view, Mode> Names[] = {
      {"auto", Mode::Auto},         {"serial", Mode::Serial},
      {"levelset", Mode::LevelSet}, {"p2p", Mode::PointToPoint},
      {"packed", Mode::Packed},     {"pipeline", Mode::Pipeline},
      {"device", Mode::Device},     {"scramble", Mode::Scramble}};
  for (auto [Name, Kind] : Names)
    if (Text == Name)
      return ScheduleSetting{Kind};

  constexpr std::string_view Prefix = "scramble:";
  if (!Text.starts_with(Prefix))
    return std::nullopt;
  ScheduleSetting Setting{Mode::Scramble};
  const char *End = Text.data() + Text.size();
  auto [Stop, Error] =
      std::from_chars(Text.data() + Prefix.size(), End, Setting.Seed);
  if (Error != std::errc() || Stop != End)
    return std::nullopt;
  return Setting;
}

std::optional<size_t> spwave::rt::parseBytes(std::string_view Text) {
  std::string Word;
  for (char C : Text)
    if (C != ' ' && C != '\r')
      Word += static_cast<char>(C >= 'a' && C <= 'z' ? C - 'a' + 'A' : C);
  double Number = 0;
  auto [Stop, Error] = std::from_chars(Word.data(), Word.data() + Word.size(),
                                       Number, std::chars_format::fixed);
  std::string_view Unit = Stop;
  constexpr std::string_view Prefixes = "KMGT";
  if (size_t Power = Prefixes.find(*Stop); Power != std::string_view::npos) {
    Number = std::ldexp(Number, 10 * static_cast<int>(Power + 1));
    Unit.remove_prefix(Unit.substr(1) == "IB" ? 2 : 1);
  }
  if (Error != std::errc() || !(Unit.empty() || Unit == "B") ||
      !(Number >= 0 && Number < 0x1p62))
    return std::nullopt;
  return static_cast<size_t>(Number);
}

std::string spwave::rt::expandPath(std::string_view Path) {
  utsname System = {};
  uname(&System);
  const std::pair<std::string_view, std::string> Codes[] = {
      {"%p", std::to_string(getpid())}, {"%h", System.nodename}, {"%%", "%"}};
  std::string Result;
  while (!Path.empty()) {
    const auto *Code = std::ranges::find_if(Codes, [&](const auto &Entry) {
      return Path.starts_with(Entry.first);
    });
    bool Known = Code != std::end(Codes);
    Result += Known ? Code->second : Path.substr(0, 1);
    Path.remove_prefix(Known ? 2 : 1);
  }
  return Result;
}

static void readSwitch(const char *Name, bool &Value) {
  const char *Text = std::getenv(Name);
  if (!Text || !*Text)
    return;
  if (std::string_view Word = Text; Word == "0" || Word == "1")
    Value = Word == "1";
  else
    std::fprintf(stderr, "spwave: warning: %s='%s' is not 0 or 1; using %d\n",
                 Name, Text, Value);
}

static std::optional<size_t> readBytes(const char *Name) {
  const char *Text = std::getenv(Name);
  if (!Text || !*Text)
    return std::nullopt;
  std::optional<size_t> Bytes = parseBytes(Text);
  if (!Bytes)
    std::fprintf(stderr,
                 "spwave: warning: %s='%s' is not a size such as 512M or 2G; "
                 "using the default\n",
                 Name, Text);
  return Bytes;
}

Settings Settings::fromEnvironment() {
  Settings Result;
  if (const char *Text = std::getenv("SPWAVE_SCHEDULE"); Text && *Text) {
    if (std::optional<ScheduleSetting> Parsed = parseSchedule(Text))
      Result.Schedule = *Parsed;
    else
      std::fprintf(stderr,
                   "spwave: warning: SPWAVE_SCHEDULE='%s' is not auto, serial, "
                   "levelset, p2p, packed, pipeline, device or "
                   "scramble[:SEED]; using auto\n",
                   Text);
  }
  Result.MaxMemory = readBytes("SPWAVE_MAX_MEMORY");
  Result.DeviceMemory = readBytes("SPWAVE_DEVICE_MEMORY");
  readSwitch("SPWAVE_TRACK_PAGES", Result.TrackPages);
  Result.TrackPages &= !isFiltered();
  readSwitch("SPWAVE_CHECK_PROMISES", Result.CheckPromises);
  // The program may change directory before the report is written.
  if (const char *Path = secure_getenv("SPWAVE_REPORT"); Path && *Path) {
    std::error_code Ignored;
    Result.ReportPath =
        std::filesystem::current_path(Ignored) / expandPath(Path);
  }
  return Result;
}
