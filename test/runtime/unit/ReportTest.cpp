//===- ReportTest.cpp - The text of the report ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/stats/Report.h"
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

using namespace spwave::rt;
using nlohmann::json;

static json entryFor(const LoopStats &Loop) {
  return json::parse(formatReport({.Loops = {Loop}})).at("loops").at(0);
}

TEST(Report, ListsNoLoopsIfNoneRan) {
  EXPECT_EQ(json::parse(formatReport({.Time = 2'000'000'000, .Ids = {255}})),
            json::parse(R"({"version": 1, "seconds": 2, "saved_seconds": 0,
                "cores": 1, "loops": [], "ids": ["00000000000000ff"]})"));
}

TEST(Report, HasThePublicKeys) {
  json Entry = entryFor({.Function = "sweep(int)",
                         .File = "a.cpp",
                         .Line = 12,
                         .Calls = 5'000'000'000,
                         .ScheduledCalls = 7,
                         .Inspections = 2,
                         .InspectTime = 1'500'000'000,
                         .Levels = 34,
                         .Reason = SerialReason::Requested});
  json Expected = json::parse(R"json({
      "function": "sweep(int)", "file": "a.cpp", "line": 12,
      "calls": 5000000000, "scheduled_calls": 7, "inspections": 2,
      "inspect_seconds": 1.5, "levels": 34,
      "serial_reason": "SPWAVE_SCHEDULE is serial"})json");
  for (const auto &[Key, Value] : Expected.items())
    EXPECT_EQ(Entry.at(Key), Value) << Key;
}

TEST(Report, KeepsPunctuationInNames) {
  std::string Name = "operator\"\"_x\", \"calls\": 9, \"\\\n\t\x01 größe %s";
  json Entry = entryFor({.Function = Name, .File = Name});
  EXPECT_EQ(Entry.at("function"), Name);
  EXPECT_EQ(Entry.at("file"), Name);
  EXPECT_EQ(Entry.at("calls"), 0);
}

TEST(Report, ReplacesBytesThatAreNotUtf8) {
  json Entry = entryFor({.Function = "f\xff\"g", .File = "caf\xe9.c"});
  EXPECT_EQ(Entry.at("function"), "f\uFFFD\"g");
  EXPECT_EQ(Entry.at("file"), "caf\uFFFD.c");
}
