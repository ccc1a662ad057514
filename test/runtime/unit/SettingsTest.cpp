//===- SettingsTest.cpp - The environment variables -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/settings/Settings.h"
#include <array>
#include <cstdlib>
#include <filesystem>
#include <gtest/gtest.h>

using namespace spwave::rt;

/// Returns the settings with one variable set, and what went to stderr.
static std::pair<Settings, std::string> readWith(const char *Name,
                                                 const char *Value) {
  unsetenv("SPWAVE_SCHEDULE");
  unsetenv("SPWAVE_REPORT");
  setenv(Name, Value, /*overwrite=*/1);
  testing::internal::CaptureStderr();
  Settings Result = Settings::fromEnvironment();
  unsetenv(Name);
  return {Result, testing::internal::GetCapturedStderr()};
}

TEST(Settings, ReadsEverySchedule) {
  const std::tuple<const char *, Mode, uint64_t> Cases[] = {
      {"", Mode::Auto, 0},
      {"auto", Mode::Auto, 0},
      {"serial", Mode::Serial, 0},
      {"levelset", Mode::LevelSet, 0},
      {"p2p", Mode::PointToPoint, 0},
      {"packed", Mode::Packed, 0},
      {"scramble", Mode::Scramble, 0},
      {"scramble:17", Mode::Scramble, 17},
      {"scramble:18446744073709551615", Mode::Scramble, UINT64_MAX}};
  for (auto [Text, Kind, Seed] : Cases) {
    auto [Read, Warning] = readWith("SPWAVE_SCHEDULE", Text);
    EXPECT_EQ(Read.Schedule.Kind, Kind) << Text;
    EXPECT_EQ(Read.Schedule.Seed, Seed) << Text;
    EXPECT_EQ(Warning, "");
  }
}

TEST(Settings, WarnsOfABadScheduleAndUsesAuto) {
  for (std::string Text :
       {"fast", "P2P", " p2p", "p2p:1", "scramble:", "scramble:-1",
        "scramble:1x", "scramble1", "scramble:18446744073709551616", "%s%n"}) {
    auto [Read, Warning] = readWith("SPWAVE_SCHEDULE", Text.c_str());
    EXPECT_EQ(Read.Schedule.Kind, Mode::Auto) << Text;
    EXPECT_EQ(
        Warning,
        "spwave: warning: SPWAVE_SCHEDULE='" + Text +
            "' is not auto, serial, levelset, p2p, packed, pipeline, device or "
            "scramble[:SEED]; using auto\n");
  }
}

TEST(Settings, ExpandsTheProcessAndTheHostInTheReportPath) {
  std::array<char, 256> Host = {};
  gethostname(Host.data(), Host.size());
  EXPECT_EQ(readWith("SPWAVE_REPORT", "/%h/%p-%%p-%s%").first.ReportPath,
            "/" + std::string(Host.data()) + "/" + std::to_string(getpid()) +
                "-%p-%s%");
}

TEST(Settings, MakesTheReportPathAbsolute) {
  auto PathFor = [](const char *Value) {
    return readWith("SPWAVE_REPORT", Value).first.ReportPath;
  };
  EXPECT_EQ(PathFor(""), "");
  EXPECT_EQ(PathFor("/a/b.json"), "/a/b.json");
  EXPECT_EQ(PathFor("b.json"), std::filesystem::current_path() / "b.json");
}

TEST(Settings, ReadsSizesAsPeopleWriteThem) {
  const std::pair<const char *, size_t> Sizes[] = {{"0", 0},
                                                   {"4096", 4096},
                                                   {"64k", 64 << 10},
                                                   {"512M", 512 << 20},
                                                   {" 512 MB\r", 512 << 20},
                                                   {"1.5GiB", 1536 << 20}};
  for (auto [Text, Bytes] : Sizes)
    EXPECT_EQ(readWith("SPWAVE_MAX_MEMORY", Text).first.MaxMemory, Bytes)
        << Text;
  for (const char *Text : {"M", "-1", "1X", "2GG", "nan", "1,5G", "9999999T"}) {
    auto [Read, Warning] = readWith("SPWAVE_MAX_MEMORY", Text);
    EXPECT_EQ(Read.MaxMemory, std::nullopt) << Text;
    EXPECT_NE(Warning.find("is not a size"), std::string::npos) << Text;
  }
}
