//===- KeptFile.h - A descriptor that the program may close ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A program may close descriptors that it did not open, as with closefrom, and
/// get their numbers again for files of its own. So a descriptor that is kept
/// between calls is recognised before each use, by its inode. An inode of /proc
/// is shared by all who open it, so there an odd position marks ours.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_MEMORY_KEPTFILE_H
#define SPWAVE_RUNTIME_MEMORY_KEPTFILE_H

#include <cstdint>

namespace spwave::rt {

/// Members may set errno.
class KeptFile {
public:
  /// Takes over \p Opened, which may be -1, and moves it to a high number. The
  /// file must not be used by position.
  explicit KeptFile(long Opened);
  KeptFile(const KeptFile &) = delete;
  KeptFile &operator=(const KeptFile &) = delete;
  ~KeptFile();

  /// Whether number() still stands for the file.
  bool isOpen() const;
  int number() const { return Number; }

private:
  int Number = -1;
  uint64_t Device = 0, Inode = 0;
  int64_t Position = -1;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_MEMORY_KEPTFILE_H
