//===- Runs.cpp -----------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runs.h"

#include <numeric>

using namespace mpitranspose;

/// Merges the runs of senders 0 and 1, those of 2 and 3, and so on. The run of
/// sender S for row I begins at Start[S * Rows + I].
static void mixPairs(int Pairs, Count Rows, std::vector<Count> &Start,
                     Array<Index> &Column, Array<double> &Value) {
  const Count Entries = Start.back();
  Start.resize(2 * Rows * Pairs + 1, Entries); // An odd one gets empty runs.
  std::vector<Count> NewStart(Rows * Pairs + 1, Entries);
  Array<Index> NewColumn = allocate<Index>(Entries);
  Array<double> NewValue = allocate<double>(Entries);

  for (int Pair = 0; Pair < Pairs; ++Pair) {
    const Count *Left = &Start[2 * Rows * Pair], *Right = Left + Rows;
    Count *Both = &NewStart[Rows * Pair];
    for (Count I = 0; I <= Rows; ++I)
      Both[I] = Left[I] + Right[I] - Right[0];

    for (Count I = 0; I < Rows; ++I) {
      Count L = Left[I], R = Right[I];
      for (Count Place = Both[I]; Place < Both[I + 1]; ++Place) {
        const bool FromLeft =
            R == Right[I + 1] || (L < Left[I + 1] && Column[L] < Column[R]);
        const Count K = FromLeft ? L++ : R++;
        NewColumn[Place] = Column[K];
        NewValue[Place] = Value[K];
      }
    }
  }
  Start = std::move(NewStart);
  Column = std::move(NewColumn);
  Value = std::move(NewValue);
}

/// \p R has each sender's runs in turn. Their columns interleave, so they are
/// merged in pairs until one is left for each row.
static void mixRuns(int Senders, Runs R, Matrix &B) {
  const Count Rows = B.LocalRows;
  std::vector<Count> Start(Senders * Rows + 1);
  std::partial_sum(R.Length.get(), R.Length.get() + Senders * Rows,
                   Start.begin() + 1);
  R.Length.reset();
  while (Senders > 1) {
    Senders = (Senders + 1) / 2;
    mixPairs(Senders, Rows, Start, R.Column, R.Value);
  }
  B.RowStart = std::move(Start);
  B.Column = std::move(R.Column);
  B.Value = std::move(R.Value);
}

Matrix mpitranspose::exchangeAndMix(const Distribution &D, const Matrix &A,
                                    Runs R, Exchange &X) {
  const RunOrder Order(D, A.Columns);
  Parts SentRuns(D.Ranks + 1), Sent(D.Ranks + 1);
  for (int Owner = 0; Owner < D.Ranks; ++Owner) {
    SentRuns[Owner + 1] = Order.first(Owner + 1);
    Sent[Owner + 1] =
        std::accumulate(R.Length.get() + SentRuns[Owner],
                        R.Length.get() + SentRuns[Owner + 1], Sent[Owner]);
  }
  const Parts Received = X.incoming(Sent);
  X.trade(R.Length, SentRuns, X.incoming(SentRuns));
  X.trade(R.Column, Sent, Received);
  X.trade(R.Value, Sent, Received);

  Matrix B(D, A.Columns, A.Rows);
  mixRuns(D.Ranks, std::move(R), B);
  return B;
}
