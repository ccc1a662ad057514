//===- old-kernel.c - A kernel that takes no queries about mappings -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Linked into a program, this refuses PROCMAP_QUERY as Linux did before 6.11.
//
//===----------------------------------------------------------------------===//

#include <errno.h>
#include <linux/ioctl.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

int ioctl(int Descriptor, unsigned long Request, void *Argument) {
  if (Request != _IOWR('f', 17, uint64_t[13]))
    return syscall(SYS_ioctl, Descriptor, Request, Argument);
  errno = ENOTTY;
  return -1;
}
