//===- Settings.h - The runtime's environment variables -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SETTINGS_SETTINGS_H
#define SPWAVE_RUNTIME_SETTINGS_SETTINGS_H

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace spwave::rt {

enum class Mode : uint8_t {
  Auto,
  Serial,
  LevelSet,
  PointToPoint,
  Packed,
  Pipeline,
  Device,
  Scramble
};

/// A value of SPWAVE_SCHEDULE.
struct ScheduleSetting {
  Mode Kind = Mode::Auto;
  uint64_t Seed = 0;
};

std::optional<ScheduleSetting> parseSchedule(std::string_view Text);

/// Reads a number of bytes, such as 4096, 512M or 1.5GB. Units are powers of
/// 1024.
std::optional<size_t> parseBytes(std::string_view Text);

/// Replaces %p by the process's number, %h by the host's name, and %% by %.
std::string expandPath(std::string_view Path);

struct Settings {
  ScheduleSetting Schedule;
  bool TrackPages = true, CheckPromises = false;
  std::optional<size_t> MaxMemory, DeviceMemory;
  std::string ReportPath; ///< Absolute, or empty for no report.

  bool reports() const { return !ReportPath.empty(); }

  /// Reads the environment, and warns on stderr of a bad value.
  static Settings fromEnvironment();
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SETTINGS_SETTINGS_H
