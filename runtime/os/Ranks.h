//===- Ranks.h - The other processes of an MPI job --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_RANKS_H
#define SPWAVE_RUNTIME_OS_RANKS_H

namespace spwave::rt {

/// The ranks on this node, as their launcher's variables tell. One if there is
/// no launcher.
unsigned countLocalRanks();

/// The processors that they have among them, of the \p Online on the node.
unsigned processorsOfJob(unsigned Online);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_RANKS_H
