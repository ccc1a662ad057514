//===- ControlGroupsTest.cpp - The limits of a container ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/ControlGroups.h"
#include <fstream>
#include <gtest/gtest.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace {
class CpuQuota : public testing::Test {
protected:
  ~CpuQuota() override { fs::remove_all(Root); }

  void write(const fs::path &Name, const char *Text) {
    fs::create_directories((Root / Name).parent_path());
    std::ofstream(Root / Name) << Text << '\n';
  }
  void join(const char *Groups) { write("proc/self/cgroup", Groups); }
  void set(const char *Name, const char *Text) {
    write(fs::path("sys/fs/cgroup") / Name, Text);
  }
  std::optional<unsigned> quota() const { return spwave::rt::cpuQuota(Root); }

  const fs::path Root =
      fs::path(testing::TempDir()) / ("cgroups-" + std::to_string(getpid()));
};
using SpareMemory = CpuQuota;
} // namespace

TEST_F(CpuQuota, IsAbsentWithoutALimit) {
  EXPECT_EQ(quota(), std::nullopt);
  join("0::/job");
  EXPECT_EQ(quota(), std::nullopt);
  for (const char *Text : {"max 100000", "", "junk", "100000 0", "100000"}) {
    set("job/cpu.max", Text);
    EXPECT_EQ(quota(), std::nullopt) << Text;
  }
}

TEST_F(CpuQuota, RoundsDownButNotToZero) {
  join("0::/job");
  set("job/cpu.max", "290000 100000");
  EXPECT_EQ(quota(), 2U);
  set("job/cpu.max", "1000 100000");
  EXPECT_EQ(quota(), 1U);
  set("job/cpu.max", "4294967296000 1000");
  EXPECT_EQ(quota(), unsigned{INT32_MAX});
}

TEST_F(CpuQuota, IsTheLeastOfAGroupAndItsParents) {
  join("0::/a/b:c/d");
  set("a/b:c/d/cpu.max", "800000 100000");
  set("a/b:c/cpu.max", "150000 50000");
  set("a/cpu.max", "max 100000");
  set("a/sibling/cpu.max", "100000 100000");
  set("cpu.max", "600000 100000");
  EXPECT_EQ(quota(), 3U);
}

TEST_F(CpuQuota, ReadsVersionOne) {
  join("5:cpuset:/other\n4:cpu,cpuacct:/job\n1:name=systemd:/job\n0::/job");
  set("cpuset/other/cpu.max", "100000 100000");
  set("cpu,cpuacct/job/cpu.cfs_period_us", "100000");
  set("cpu,cpuacct/job/cpu.cfs_quota_us", "-1");
  EXPECT_EQ(quota(), std::nullopt);
  set("cpu,cpuacct/job/cpu.cfs_quota_us", "400000");
  EXPECT_EQ(quota(), 4U);
}

TEST_F(CpuQuota, FindsAContainersGroupAtTheTop) {
  join("3:cpu:/docker/0123abcd");
  set("cpu/cpu.cfs_quota_us", "200000");
  set("cpu/cpu.cfs_period_us", "100000");
  EXPECT_EQ(quota(), 2U);
}

TEST_F(SpareMemory, IsTheLeastThatTheMachineOrAGroupHasLeft) {
  using spwave::rt::spareMemory;
  EXPECT_EQ(spareMemory(Root), std::nullopt);
  write("proc/meminfo", "MemTotal:  9000 kB\nMemAvailable:  4000 kB");
  join("0::/a/b");
  set("a/b/memory.max", "max");
  EXPECT_EQ(spareMemory(Root), 4096000U);
  set("a/memory.max", "900000");
  set("a/memory.current", "800000");
  EXPECT_EQ(spareMemory(Root), 100000U);
  set("a/memory.stat", "anon 5\ninactive_file 30000\nactive_file 20000");
  EXPECT_EQ(spareMemory(Root), 150000U);
  set("a/memory.high", "1000");
  EXPECT_EQ(spareMemory(Root), 0U);
}

TEST_F(SpareMemory, ReadsVersionOne) {
  join("4:memory:/job");
  set("memory/job/memory.limit_in_bytes", "5000");
  set("memory/job/memory.usage_in_bytes", "3000");
  set("memory/job/memory.stat", "active_file 7\ntotal_active_file 500");
  EXPECT_EQ(spwave::rt::spareMemory(Root), 2500U);
}
