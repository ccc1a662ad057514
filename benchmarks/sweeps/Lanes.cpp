//===- Lanes.cpp - Packed rows in lanes, by hand --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs a LevelPlan on a copy of the matrix for each direction. The rows of a
/// task are sorted by length, and four run side by side for as long as the
/// shortest lasts. Each then finishes alone. The vectors keep their order, and
/// nothing checks that the copies are still right.
///
//===----------------------------------------------------------------------===//

#include "benchmarks/sweeps/Contender.h"
#include "benchmarks/sweeps/TaskTeam.h"

#include <algorithm>
#include <array>

using namespace spwave::bench;

static constexpr int Width = 4;

namespace {
struct Row {
  int Number, Length;
  double Factor; ///< The diagonal, or its inverse.
};

/// What one thread reads in one sweep.
struct Stream {
  std::vector<Row> Rows;
  std::vector<int> Columns;
  Vector Values;
};

struct Place {
  size_t Row = 0, Entry = 0;
};

/// One matrix, packed for one direction.
class PackedSweep {
public:
  /// The first \p Before and the last \p After entries of a row are its
  /// diagonal.
  PackedSweep(const Problem &P, const Matrix &M, int Before, int After,
              const LevelPlan &Plan,
              const std::vector<LevelPlan::Queue> &Queues);

  /// \p Finish is given each row, and its element of \p B less its products.
  void run(TaskTeam &Team, const double *B, const double *X, auto Finish) const;
  size_t bytes() const;

private:
  const std::vector<LevelPlan::Queue> &Queues;
  std::vector<Stream> Streams;
};
} // namespace

/// \p Start gives the position of the first entry of a row.
static void append(Stream &To, std::span<const Row> Group, const Matrix &M,
                   auto Start) {
  auto Copy = [&](Row R, int K) {
    To.Columns.push_back(M.Column[Start(R) + K]);
    To.Values.push_back(M.Value[Start(R) + K]);
  };
  int Common = Group.size() == Width ? Group[0].Length : 0;
  for (int K = 0; K < Common; ++K)
    for (Row R : Group)
      Copy(R, K);
  for (Row R : Group)
    for (int K = Common; K < R.Length; ++K)
      Copy(R, K);
  To.Rows.insert(To.Rows.end(), Group.begin(), Group.end());
}

PackedSweep::PackedSweep(const Problem &P, const Matrix &M, int Before,
                         int After, const LevelPlan &Plan,
                         const std::vector<LevelPlan::Queue> &Queues)
    : Queues(Queues), Streams(Queues.size()) {
  auto Describe = [&](int I) -> Row {
    int Begin = M.RowStart[I], End = M.RowStart[I + 1];
    return {I, End - Begin - Before - After,
            Before  ? M.Value[Begin]
            : After ? M.Value[End - 1]
                    : P.InverseDiagonal[I]};
  };
#pragma omp parallel for schedule(static, 1)
  for (size_t Thread = 0; Thread < Queues.size(); ++Thread) {
    Stream Own;
    std::vector<Row> Rows;
    for (LevelPlan::Task T : Queues[Thread].Tasks) {
      Rows.clear();
      for (int Position = T.Begin; Position < T.End; ++Position)
        Rows.push_back(Describe(Plan.Order[Position]));
      std::ranges::sort(Rows, {},
                        [](Row R) { return std::pair(R.Length, R.Number); });
      for (size_t First = 0; First < Rows.size(); First += Width)
        append(Own,
               std::span(Rows).subspan(
                   First, std::min<size_t>(Width, Rows.size() - First)),
               M, [&](Row R) { return M.RowStart[R.Number] + Before; });
    }
    Streams[Thread] = std::move(Own);
  }
}

void PackedSweep::run(TaskTeam &Team, const double *B, const double *X,
                      auto Finish) const {
  Team.run(
      Queues, [=, this, Next = Place()](int Thread, LevelPlan::Task T) mutable {
        const Stream &Own = Streams[Thread];
        const Row *R = Own.Rows.data() + Next.Row, *End = R + (T.End - T.Begin);
        const int *Column = Own.Columns.data() + Next.Entry;
        const double *Value = Own.Values.data() + Next.Entry;
        auto Complete = [&](double Sum, int Done) {
#pragma nounroll
          for (; Done < R->Length; ++Done)
            Sum -= *Value++ * X[*Column++];
          Finish(*R++, Sum);
        };
        while (End - R >= Width) {
          std::array<double, Width> Sums = {};
          for (int Lane = 0; Lane < Width; ++Lane)
            Sums[Lane] = B[R[Lane].Number];
          int Common = R->Length;
          for (int K = 0; K < Common; ++K)
            for (double &Sum : Sums)
              Sum -= *Value++ * X[*Column++];
#pragma unroll
          for (double Sum : Sums)
            Complete(Sum, Common);
        }
        while (R != End)
          Complete(B[R->Number], 0);
        Next = {static_cast<size_t>(R - Own.Rows.data()),
                static_cast<size_t>(Value - Own.Values.data())};
      });
}

size_t PackedSweep::bytes() const {
  size_t Total = 0;
  for (const Stream &S : Streams)
    Total += S.Rows.size() * sizeof(Row) +
             S.Values.size() * (sizeof(int) + sizeof(double));
  return Total;
}

namespace {
class Lanes : public Contender {
public:
  explicit Lanes(const Problem &P)
      : Solves(P.Kind == Kernel::Triangular), Plan(P, Team.size()),
        Forward(P, Solves ? P.Lower : P.A, 0, Solves, Plan, Plan.Forward),
        Backward(P, Solves ? P.Upper : P.A, Solves, 0, Plan, Plan.Backward),
        Product(makeLimit(P)) {}

  void step(const double *B, double *X) override {
    auto Relax = [=](Row R, double Sum) {
      X[R.Number] = X[R.Number] + Sum * R.Factor;
    };
    auto Solve = [=](Row R, double Sum) { X[R.Number] = Sum / R.Factor; };
    if (Solves) {
      Forward.run(Team, B, X, Solve);
      Backward.run(Team, X, X, Solve);
    } else {
      Forward.run(Team, B, X, Relax);
      Backward.run(Team, B, X, Relax);
    }
  }

  void multiply(const double *X, double *Y) override {
    Product->multiply(X, Y);
  }

  size_t extraBytes() const override {
    return Plan.bytes() + Forward.bytes() + Backward.bytes();
  }

private:
  bool Solves;
  TaskTeam Team;
  LevelPlan Plan;
  PackedSweep Forward, Backward;
  std::unique_ptr<Contender> Product;
};
} // namespace

std::unique_ptr<Contender> spwave::bench::makeLanes(const Problem &P) {
  return std::make_unique<Lanes>(P);
}
