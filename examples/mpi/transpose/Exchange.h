//===- Exchange.h - An all-to-all exchange of any size --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MPI_Alltoallv takes counts and offsets as int, and not every library has the
// large-count calls of MPI 4. So the data go as messages of a bounded size.
// Every rank has to make each call.
//
//===----------------------------------------------------------------------===//

#ifndef MPITRANSPOSE_EXCHANGE_H
#define MPITRANSPOSE_EXCHANGE_H

#include "Array.h"

#include <utility>
#include <vector>

namespace mpitranspose {

/// Splits an array among the ranks: rank R has the elements from Parts[R] up to
/// Parts[R + 1].
using Parts = std::vector<Count>;

struct Traffic {
  Count Bytes = 0, Messages = 0; ///< Sent to other ranks by trade.
  double Seconds = 0;            ///< Spent in all calls.
};

class Exchange {
public:
  /// No message will have more than \p PieceBytes bytes.
  explicit Exchange(int PieceBytes) : PieceBytes(PieceBytes) {}

  /// Returns the parts that this rank receives if it sends \p Sent.
  Parts incoming(const Parts &Sent);

  /// Sends each rank its part of \p Data, and replaces Data by what arrives.
  template <typename Element>
  void trade(Array<Element> &Data, const Parts &Sent, const Parts &Received) {
    if (Sent.size() == 2) // A rank that is alone has its part already.
      return;
    Array<Element> Arrived = allocate<Element>(Received.back());
    tradeBytes(reinterpret_cast<const char *>(Data.get()), Sent,
               reinterpret_cast<char *>(Arrived.get()), Received,
               sizeof(Element));
    Data = std::move(Arrived);
  }

  const Traffic &traffic() const { return Total; }

private:
  void tradeBytes(const char *From, const Parts &Sent, char *To,
                  const Parts &Received, Count ElementBytes);

  int PieceBytes;
  Traffic Total;
};

} // namespace mpitranspose

#endif
