//===- Histograms.h - Private copies of histograms ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Sparse privatization, after Bandera and Zapata. Nothing says how large a
/// histogram is, so each private copy is a *window* that grows when an update
/// misses it. On a banded matrix it stays as narrow as its thread's band. The
/// program's own array is not touched until the copies are merged, and then
/// only where the loop would have changed it.
///
/// A window never covers memory that the loop uses in another way. So an array
/// that overlaps the histogram is found out at the first update that hits it.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_PRIVATIZATION_HISTOGRAMS_H
#define SPWAVE_RUNTIME_PRIVATIZATION_HISTOGRAMS_H

#include "runtime/support/Call.h"
#include "runtime/support/RangeSet.h"
#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

namespace spwave::rt {

struct BinType {
  uint32_t Bytes;
  uint32_t Operation; ///< A spwave_operation.
};

class Histograms {
public:
  struct Window : spwave_scratch {
    /// See spwave_widen.
    bool widen(uintptr_t Address) noexcept;
    Range addresses() const {
      return {static_cast<int64_t>(original),
              static_cast<int64_t>(original + bytes)};
    }
    /// The stand-ins for those bins at \p Part that the window covers. \p Visit
    /// gets each with the original's address.
    template <typename T, typename Visitor>
    void forEachBin(Range Part, Visitor Visit) const {
      int64_t Low = std::max(Part.Low, addresses().Low),
              High = std::min(Part.High, addresses().High);
      if (Low >= High)
        return;
      T *Own = reinterpret_cast<T *>(static_cast<std::byte *>(copy) +
                                     (Low - original));
      for (T *Original = reinterpret_cast<T *>(Low);
           Original != reinterpret_cast<T *>(High);)
        Visit(*Own++, Original++);
    }

    const Histograms *Owner = nullptr;
    std::unique_ptr<std::byte[]> Memory = nullptr;
    Range Refused = {}; ///< What it had to cover and was not allowed to.
  };

  /// As many bytes of bins as one thread merges at a time.
  static constexpr int64_t PartBytes = int64_t{16} * 1024;

  /// All windows together get at most \p MaxBytes, and stay clear of
  /// \p Forbidden.
  Histograms(BinType Type, unsigned Arrays, unsigned Copies, size_t MaxBytes,
             RangeList Forbidden);
  Histograms(const Histograms &) = delete;
  Histograms &operator=(const Histograms &) = delete;

  unsigned copies() const { return Copies; }
  Window &window(unsigned Copy, unsigned Array) {
    return Windows[size_t{Array} * Copies + Copy];
  }

  /// The hull of an array's windows, in parts of PartBytes.
  size_t numParts(unsigned Array);
  Range part(unsigned Array, size_t Index);

  /// Keeps the windows clear of \p Addresses as well, where what is forbidden
  /// is mapped a second time. Precedes all updates.
  void forbidAliases(RangeList Addresses);
  /// Whether a window could not grow on that account.
  bool metAlias() const;

  /// The addresses of all windows, and those of them that merge would write.
  RangeList covered() const;
  RangeList changed() const;

  /// Applies all copies to the program's arrays.
  void merge() noexcept;

private:
  Range hull(unsigned Array);

  BinType Type;
  unsigned Arrays, Copies;
  int64_t MaxWindowBytes;
  RangeList Forbidden, Aliased;
  std::vector<Window> Windows;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_PRIVATIZATION_HISTOGRAMS_H
