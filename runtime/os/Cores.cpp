//===- Cores.cpp - How many threads can really run at once ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Cores.h"

#include <algorithm>
#include <fstream>

using std::filesystem::path;

/// The limit of one group, in version 2 or version 1 of the interface.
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
  std::optional<unsigned> Least;
  std::ifstream Groups(Root / "proc/self/cgroup");
  for (std::string Id, Controllers, Name;
       std::getline(Groups, Id, ':') &&
       std::getline(Groups, Controllers, ':') && std::getline(Groups, Name);) {
    if (!Controllers.empty() &&
        ("," + Controllers + ",").find(",cpu,") == std::string::npos)
      continue;
    // Parents count too, and a container sees its own group as the top one.
    path Mount = Root / "sys/fs/cgroup" / Controllers;
    for (path Group = path(Name).relative_path();;
         Group = Group.parent_path()) {
      if (std::optional<unsigned> Own = quotaOf(Mount / Group))
        Least = std::min(Least.value_or(*Own), *Own);
      if (Group.empty())
        break;
    }
  }
  return Least;
}
