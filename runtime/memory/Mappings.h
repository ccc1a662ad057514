//===- Mappings.h - What the process has mapped where ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reads /proc/self/maps. From Linux 6.11 the kernel answers for one address at
/// a time. Before that the text is parsed, as far as the highest address that
/// is asked about.
///
/// An object serves one short inquiry. No answer is kept for the next, so it
/// does not matter what the program maps, closes or forks in between.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_MEMORY_MAPPINGS_H
#define SPWAVE_RUNTIME_MEMORY_MAPPINGS_H

#include "runtime/support/RangeSet.h"
#include <compare>
#include <functional>
#include <string>
#include <string_view>

namespace spwave::rt {

/// Shared anonymous memory and System V segments are files too.
struct FileId {
  uint32_t Major = 0, Minor = 0;
  uint64_t Inode = 0;

  auto operator<=>(const FileId &) const = default;
};

struct Mapping {
  Range Addresses = {};
  FileId File;
  uint64_t Offset = 0; ///< In the file, of the first address.
  bool Shared = false, Readable = false, Writable = false;

  bool hasFile() const { return File != FileId(); }
};

/// Members throw GiveUp if the kernel will not answer, and may set errno.
class Mappings {
public:
  enum class Kind : uint8_t { Any, OfFile, Shared };

  Mappings() = default;
  Mappings(const Mappings &) = delete;
  Mappings &operator=(const Mappings &) = delete;
  ~Mappings();

  /// The first mapping of a kind that ends after \p Address.
  std::optional<Mapping> next(int64_t Address, Kind Wanted = Kind::Any);

  /// Visits all mappings in ascending order, each with its name.
  static void
  forEach(const std::function<void(const Mapping &, std::string_view)> &Visit);

private:
  int descriptor();
  bool query(int64_t Address, Kind Wanted, std::optional<Mapping> &Answer);
  std::optional<Mapping> search(int64_t Address, Kind Wanted);
  /// The line lasts until the next is read.
  std::optional<std::string_view> readLine();

  int Descriptor = -1;
  bool CanQuery = true, AsksOwnThread = false;
  std::optional<Mapping> Latest; ///< That a query has found.

  std::string Text; ///< As much as has been read.
  size_t Consumed = 0;
  std::vector<Mapping> Parsed;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_MEMORY_MAPPINGS_H
