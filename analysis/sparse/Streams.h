//===- Streams.h - Rows that a loop reads one after another ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A *stream* is an array that the loop reads a row at a time, such as
/// `val[rowptr[i] .. rowptr[i + 1])`. A processor's own prefetcher loses track
/// of one whenever a task ends, and does poorly when the rows come in
/// descending order while each is read upwards. So the executor prefetches.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_SPARSE_STREAMS_H
#define SPWAVE_ANALYSIS_SPARSE_STREAMS_H

#include "analysis/sparse/Region.h"

namespace spwave {

struct Stream {
  llvm::BasicBlock *Site; ///< Reached once for each row, before it is read.
  /// Where a row starts, give or take: the sum of Pointer and, if there is one,
  /// Index times Scale. Both values are available at the site.
  llvm::Value *Pointer, *Index;
  int64_t Scale;
  uint64_t Pitch; ///< Bytes from one element to the next.
  bool Descends;
};

/// Adds \p R to \p Streams if it is a new one.
void addStream(const Region &R, IndexModel &Model,
               llvm::SmallVectorImpl<Stream> &Streams);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_SPARSE_STREAMS_H
