//===- Exchange.cpp -------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Exchange.h"

#include <algorithm>
#include <mpi.h>
#include <numeric>

using namespace mpitranspose;

Parts Exchange::incoming(const Parts &Sent) {
  const double Start = MPI_Wtime();
  Parts Sizes(Sent.size()), Received(Sent.size());
  std::adjacent_difference(Sent.begin(), Sent.end(), Sizes.begin());
  MPI_Alltoall(&Sizes[1], 1, MPI_INT64_T, &Received[1], 1, MPI_INT64_T,
               MPI_COMM_WORLD);
  std::partial_sum(Received.begin(), Received.end(), Received.begin());
  Total.Seconds += MPI_Wtime() - Start;
  return Received;
}

void Exchange::tradeBytes(const char *From, const Parts &Sent, char *To,
                          const Parts &Received, Count ElementBytes) {
  const double Start = MPI_Wtime();
  int Rank, Ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  MPI_Comm_size(MPI_COMM_WORLD, &Ranks);
  std::copy(From + Sent[Rank] * ElementBytes,
            From + Sent[Rank + 1] * ElementBytes,
            To + Received[Rank] * ElementBytes);

  // A round moves the next piece of every part that has one left.
  for (Count Done = 0;; Done += PieceBytes) {
    auto NextPiece = [&](const Parts &P, int Peer) {
      const Count First = P[Peer] * ElementBytes + Done;
      const Count Left = P[Peer + 1] * ElementBytes - First;
      return std::pair<Count, int>(First,
                                   std::clamp<Count>(Left, 0, PieceBytes));
    };
    std::vector<MPI_Request> Requests;
    for (int Step = 1; Step < Ranks; ++Step) {
      const int Peer = (Rank + Step) % Ranks;
      if (auto [First, Bytes] = NextPiece(Received, Peer); Bytes > 0)
        MPI_Irecv(To + First, Bytes, MPI_BYTE, Peer, /*tag=*/0, MPI_COMM_WORLD,
                  &Requests.emplace_back());
      if (auto [First, Bytes] = NextPiece(Sent, Peer); Bytes > 0) {
        MPI_Isend(From + First, Bytes, MPI_BYTE, Peer, /*tag=*/0,
                  MPI_COMM_WORLD, &Requests.emplace_back());
        Total.Bytes += Bytes;
        ++Total.Messages;
      }
    }
    if (Requests.empty())
      break;
    MPI_Waitall(Requests.size(), Requests.data(), MPI_STATUSES_IGNORE);
  }
  Total.Seconds += MPI_Wtime() - Start;
}
