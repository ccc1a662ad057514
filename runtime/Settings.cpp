//===- Settings.cpp - The runtime's environment variables -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/Settings.h"
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

using namespace spwave::rt;

std::optional<ScheduleSetting>
spwave::rt::parseSchedule(std::string_view Text) {
  static constexpr std::pair<std::string_view, Mode> Names[] = {
      {"auto", Mode::Auto},
      {"serial", Mode::Serial},
      {"levelset", Mode::LevelSet},
      {"p2p", Mode::PointToPoint},
      {"scramble", Mode::Scramble}};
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

Settings Settings::fromEnvironment() {
  Settings Result;
  if (const char *Text = std::getenv("SPWAVE_SCHEDULE"); Text && *Text) {
    if (std::optional<ScheduleSetting> Parsed = parseSchedule(Text))
      Result.Schedule = *Parsed;
    else
      std::fprintf(stderr,
                   "spwave: warning: SPWAVE_SCHEDULE='%s' is not auto, serial, "
                   "levelset, p2p or scramble[:SEED]; using auto\n",
                   Text);
  }
  if (const char *Text = std::getenv("SPWAVE_TRACK_PAGES"); Text && *Text) {
    Result.TrackPages = std::string_view(Text) != "0";
    if (Result.TrackPages && std::string_view(Text) != "1")
      std::fprintf(
          stderr,
          "spwave: warning: SPWAVE_TRACK_PAGES='%s' is not 0 or 1; using 1\n",
          Text);
  }
  // The program may change directory before the report is written.
  if (const char *Path = secure_getenv("SPWAVE_REPORT"); Path && *Path) {
    std::error_code Ignored;
    Result.ReportPath = std::filesystem::current_path(Ignored) / Path;
  }
  return Result;
}
