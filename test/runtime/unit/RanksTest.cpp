//===- RanksTest.cpp - The other processes of an MPI job ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Ranks.h"
#include <gtest/gtest.h>

using namespace spwave::rt;
using Variables = std::initializer_list<std::pair<const char *, const char *>>;

static std::pair<unsigned, unsigned> ranksAndProcessors(Variables Set) {
  for (auto [Name, Value] : Set)
    setenv(Name, Value, 1);
  std::pair Result(countLocalRanks(), processorsOfJob(64));
  for (auto [Name, Value] : Set)
    unsetenv(Name);
  return Result;
}

TEST(Ranks, AreCountedByTheLaunchersVariables) {
  EXPECT_EQ(ranksAndProcessors({}), std::pair(1U, 64U));
  EXPECT_EQ(ranksAndProcessors({{"MPI_LOCALNRANKS", "4"}}).first, 4U);
  EXPECT_EQ(ranksAndProcessors({{"OMPI_COMM_WORLD_LOCAL_SIZE", "6"},
                                {"SLURM_STEP_TASKS_PER_NODE", "1(x8)"},
                                {"SLURM_CPUS_ON_NODE", "12"}}),
            std::pair(6U, 12U));
  for (const char *Text : {"", "none", "-3", "0"})
    EXPECT_EQ(ranksAndProcessors({{"MPI_LOCALNRANKS", Text}}).first, 1U)
        << Text;
}

TEST(Ranks, AreThoseOfThisNodeInSlurmsList) {
  const std::pair<const char *, unsigned> Nodes[] = {
      {"0", 4}, {"1", 4}, {"2", 3}, {"3", 16}, {"12", 16}, {"13", 1}};
  for (auto [Node, Ranks] : Nodes)
    EXPECT_EQ(
        ranksAndProcessors({{"SLURM_STEP_TASKS_PER_NODE", "4(x2),3,16(x10)"},
                            {"SLURM_NODEID", Node}})
            .first,
        Ranks)
        << Node;
}
