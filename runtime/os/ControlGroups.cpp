//===- ControlGroups.cpp - The limits of a container or a job -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/ControlGroups.h"

#include <algorithm>
#include <fstream>

using std::filesystem::path;

template <typename T>
static void keepLeast(std::optional<T> &Least, std::optional<T> Other) {
  if (Other)
    Least = std::min(Least.value_or(*Other), *Other);
}

/// The least limit of any group of \p Controller that the process is in.
/// \p LimitOf must know versions 1 and 2 of the interface.
template <typename T>
static std::optional<T> leastLimit(const path &Root,
                                   const std::string &Controller,
                                   std::optional<T> (*LimitOf)(const path &)) {
  std::optional<T> Least;
  std::ifstream Groups(Root / "proc/self/cgroup");
  for (std::string Id, Controllers, Name;
       std::getline(Groups, Id, ':') &&
       std::getline(Groups, Controllers, ':') && std::getline(Groups, Name);) {
    if (!Controllers.empty() &&
        ("," + Controllers + ",").find("," + Controller + ",") ==
            std::string::npos)
      continue;
    // Parents count too, and a container sees its own group as the top one.
    path Mount = Root / "sys/fs/cgroup" / Controllers;
    for (path Group = path(Name).relative_path();;
         Group = Group.parent_path()) {
      keepLeast(Least, LimitOf(Mount / Group));
      if (Group.empty())
        break;
    }
  }
  return Least;
}

static std::optional<unsigned> quotaOf(const path &Group) {
  int64_t Quota = 0, Period = 0;
  if (!(std::ifstream(Group / "cpu.max") >> Quota >> Period)) {
    std::ifstream(Group / "cpu.cfs_quota_us") >> Quota;
    std::ifstream(Group / "cpu.cfs_period_us") >> Period;
  }
  if (Quota <= 0 || Period <= 0)
    return std::nullopt;
  return std::clamp<int64_t>(Quota / Period, 1, INT32_MAX);
}

std::optional<unsigned> spwave::rt::cpuQuota(const path &Root) {
  return leastLimit(Root, "cpu", quotaOf);
}

static std::optional<uint64_t> readNumber(const path &File) {
  uint64_t Number = 0;
  return std::ifstream(File) >> Number ? std::optional(Number) : std::nullopt;
}

/// The number after \p Key, in a file that has one such pair on each line.
static std::optional<uint64_t> readField(const path &File,
                                         const std::string &Key) {
  std::ifstream Lines(File);
  uint64_t Number = 0;
  for (std::string Word; Lines >> Word >> Number; Lines.ignore(INT32_MAX, '\n'))
    if (Word == Key)
      return Number;
  return std::nullopt;
}

static std::optional<uint64_t> spareIn(const path &Group) {
  std::optional<uint64_t> Limit = readNumber(Group / "memory.limit_in_bytes");
  bool IsOld = Limit.has_value();
  for (const char *Name : {"memory.max", "memory.high"})
    keepLeast(Limit, readNumber(Group / Name));
  if (!Limit)
    return std::nullopt;
  uint64_t Used =
      readNumber(Group / (IsOld ? "memory.usage_in_bytes" : "memory.current"))
          .value_or(0);
  // The kernel drops cached files before it runs out.
  for (std::string Key : {"active_file", "inactive_file"})
    Used -= std::min(
        Used, readField(Group / "memory.stat", IsOld ? "total_" + Key : Key)
                  .value_or(0));
  return *Limit - std::min(*Limit, Used);
}

std::optional<uint64_t> spwave::rt::spareMemory(const path &Root) {
  std::optional<uint64_t> Least =
      readField(Root / "proc/meminfo", "MemAvailable:");
  if (Least)
    *Least *= 1024;
  keepLeast(Least, leastLimit(Root, "memory", spareIn));
  return Least;
}
