//===- allocations.c - Fails the runtime's allocations --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Numbers the allocations that the runtime makes, or has the C library or the
// loader make. Those from FAIL_FIRST to FAIL_LAST, if that is set, fail and say
// so on stderr. Those of libomp are left alone, since it would abort.
//
// With LIST_STACKS set, it prints each number with a hash of the call stack.
//
//===----------------------------------------------------------------------===//

#include "caller.h"
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

void *__libc_malloc(size_t Bytes);
void *__libc_calloc(size_t Count, size_t Bytes);
void *__libc_realloc(void *Old, size_t Bytes);
void *__libc_memalign(size_t Alignment, size_t Bytes);

static int isGoBetween(void *Address) {
  return isIn(Address, "/libc.so") || isIn(Address, "/ld-linux") ||
         isIn(Address, ".preload.so");
}

static _Unwind_Reason_Code findCaller(struct _Unwind_Context *Frame,
                                      void *Caller) {
  *(void **)Caller = (void *)_Unwind_GetIP(Frame);
  return isGoBetween(*(void **)Caller) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static _Unwind_Reason_Code hashFrame(struct _Unwind_Context *Frame,
                                     void *Hash) {
  *(size_t *)Hash = *(size_t *)Hash * 0x100000001b3 + _Unwind_GetIP(Frame);
  return _URC_NO_REASON;
}

static void say(const char *Line) {
  if (write(STDERR_FILENO, Line, strlen(Line)) < 0)
    abort();
}

static void listStack(long Number) {
  size_t Hash = 0;
  _Unwind_Backtrace(hashFrame, &Hash);
  char Line[64];
  snprintf(Line, sizeof Line, "stack %zx %ld\n", Hash, Number);
  say(Line);
}

static int fails(void *Caller) {
  static atomic_long Count;
  const char *First = getenv("FAIL_FIRST"), *Last = getenv("FAIL_LAST");
  if (!First)
    return 0;
  if (isGoBetween(Caller))
    _Unwind_Backtrace(findCaller, &Caller);
  if (!isIn(Caller, RUNTIME))
    return 0;
  long Number = ++Count;
  if (getenv("LIST_STACKS"))
    listStack(Number);
  if (Number < atol(First) || (Last && Number > atol(Last)))
    return 0;
  say(gettid() == getpid() ? "failed on the caller\n" : "failed on a worker\n");
  errno = ENOMEM;
  return 1;
}

#define FAILS() fails(__builtin_return_address(0))

void *malloc(size_t Bytes) { return FAILS() ? NULL : __libc_malloc(Bytes); }

void *calloc(size_t Count, size_t Bytes) {
  return FAILS() ? NULL : __libc_calloc(Count, Bytes);
}

void *realloc(void *Old, size_t Bytes) {
  return FAILS() ? NULL : __libc_realloc(Old, Bytes);
}

void *aligned_alloc(size_t Alignment, size_t Bytes) {
  return FAILS() ? NULL : __libc_memalign(Alignment, Bytes);
}

int posix_memalign(void **Result, size_t Alignment, size_t Bytes) {
  *Result = FAILS() ? NULL : __libc_memalign(Alignment, Bytes);
  return *Result ? 0 : ENOMEM;
}

void *mmap(void *Address, size_t Bytes, int Protection, int Flags, int File,
           off_t Offset) {
  return FAILS() ? MAP_FAILED
                 : mmap64(Address, Bytes, Protection, Flags, File, Offset);
}
