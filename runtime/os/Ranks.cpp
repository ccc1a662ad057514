//===- Ranks.cpp - The other processes of an MPI job ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Ranks.h"
#include <algorithm>
#include <cstdlib>
#include <sstream>

static unsigned numberIn(const char *Variable) {
  const char *Text = std::getenv(Variable);
  return Text ? std::clamp(std::strtol(Text, nullptr, 10), 0L, 1L << 20) : 0;
}

/// Slurm has one list for all nodes, in which "4(x2),3" stands for 4, 4 and 3.
static unsigned countSlurmTasks() {
  const char *List = std::getenv("SLURM_STEP_TASKS_PER_NODE");
  std::istringstream Entries(List ? List : "");
  unsigned long Node = numberIn("SLURM_NODEID");
  for (std::string Entry; std::getline(Entries, Entry, ',');) {
    size_t Mark = Entry.find('x');
    unsigned long Repeats = Mark == std::string::npos
                                ? 1
                                : std::strtoul(&Entry[Mark + 1], nullptr, 10);
    if (Node < Repeats)
      return std::strtoul(Entry.c_str(), nullptr, 10);
    Node -= Repeats;
  }
  return 0;
}

unsigned spwave::rt::countLocalRanks() {
  // Under mpirun, Slurm's tasks are the launcher's own daemons.
  for (const char *Variable : {"MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE",
                               "MV2_COMM_WORLD_LOCAL_SIZE"})
    if (unsigned Ranks = numberIn(Variable))
      return Ranks;
  return std::max(countSlurmTasks(), 1U);
}

unsigned spwave::rt::processorsOfJob(unsigned Online) {
  unsigned Granted = numberIn("SLURM_CPUS_ON_NODE");
  return Granted ? std::min(Granted, Online) : Online;
}
