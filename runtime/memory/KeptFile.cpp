//===- KeptFile.cpp - A descriptor that the program may close -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/memory/KeptFile.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace spwave::rt;

KeptFile::KeptFile(long Opened) {
  // Programs count on getting the lowest descriptors, as after close(0).
  constexpr int Lowest = 48;
  constexpr off_t Mark = 0x5370'5761'7665;
  if (Opened < 0)
    return;
  struct stat Status = {};
  if (fstat(static_cast<int>(Opened), &Status) == 0)
    Number = fcntl(static_cast<int>(Opened), F_DUPFD_CLOEXEC, Lowest);
  Device = Status.st_dev;
  Inode = Status.st_ino;
  Position = lseek(static_cast<int>(Opened), Mark, SEEK_SET);
  close(Opened);
}

KeptFile::~KeptFile() {
  if (isOpen())
    close(Number);
}

bool KeptFile::isOpen() const {
  struct stat Status = {};
  return Number >= 0 && fstat(Number, &Status) == 0 &&
         Status.st_dev == Device && Status.st_ino == Inode &&
         (Position <= 0 || lseek(Number, 0, SEEK_CUR) == Position);
}
