//===- Stack.cpp - The runtime's own stacks -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Stack.h"
#include "runtime/os/Host.h"
#include <atomic>
#include <exception>
#include <pthread.h>
#include <sys/mman.h>

using namespace spwave::rt;

/// No page is larger.
static constexpr size_t GuardBytes = size_t{64} << 10;
static constexpr size_t HeaderOffset = GuardBytes + StackBytes;
static constexpr size_t MappedBytes = HeaderOffset + sizeof(CallChains);

static constinit std::array<std::atomic<CallChains *>, 251> SpareStacks = {};

/// The places of the pool, from the one that the calling thread prefers.
static std::atomic<CallChains *> &placeInPool(size_t Attempt) {
  return SpareStacks[(pthread_self() + Attempt) % SpareStacks.size()];
}

/// Returns its lowest address, that of the guard, or null.
static char *mapStack(size_t Bytes) {
  void *Start = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (Start == MAP_FAILED)
    return nullptr;
  mprotect(Start, GuardBytes, PROT_NONE);
  return static_cast<char *>(Start);
}

static CallChains *takeStack() {
  for (size_t Attempt = 0; Attempt < SpareStacks.size(); ++Attempt)
    if (auto &Place = placeInPool(Attempt); Place)
      if (CallChains *Spare = Place.exchange(nullptr))
        return Spare;
  char *Start = mapStack(MappedBytes);
  return Start ? reinterpret_cast<CallChains *>(Start + HeaderOffset) : nullptr;
}

BorrowedStack::BorrowedStack() : Header(takeStack()) {}

BorrowedStack::~BorrowedStack() {
  if (!Header)
    return;
  for (size_t Attempt = 0; Attempt < SpareStacks.size(); ++Attempt)
    if (CallChains *None = nullptr;
        placeInPool(Attempt).compare_exchange_strong(None, Header))
      return;
  munmap(reinterpret_cast<char *>(Header) - HeaderOffset, MappedBytes);
}

// swapcontext would cost two system calls, hide the callers from the unwinder,
// and make AddressSanitizer print a warning.
#if defined(__x86_64__)
#define SPWAVE_CALL_ON_STACK                                                   \
  "endbr64\n"                                                                  \
  "push %rbp\n"                                                                \
  ".cfi_def_cfa_offset 16\n"                                                   \
  ".cfi_offset %rbp, -16\n"                                                    \
  "mov %rsp, %rbp\n"                                                           \
  ".cfi_def_cfa_register %rbp\n"                                               \
  "mov %rdx, %rsp\n"                                                           \
  "call *%rsi\n"                                                               \
  "leave\n"                                                                    \
  ".cfi_def_cfa %rsp, 8\n"
#elif defined(__aarch64__)
#define SPWAVE_CALL_ON_STACK                                                   \
  "hint #34\n"                                                                 \
  "stp x29, x30, [sp, #-16]!\n"                                                \
  "mov x29, sp\n"                                                              \
  ".cfi_def_cfa x29, 16\n"                                                     \
  ".cfi_offset x29, -16\n"                                                     \
  ".cfi_offset x30, -8\n"                                                      \
  "mov sp, x2\n"                                                               \
  "blr x1\n"                                                                   \
  "mov sp, x29\n"                                                              \
  "ldp x29, x30, [sp], #16\n"                                                  \
  ".cfi_def_cfa sp, 0\n"                                                       \
  ".cfi_restore x29\n"                                                         \
  ".cfi_restore x30\n"
#endif

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void spwave_call_on_stack(void *Argument, void (*Function)(void *), void *Top);
[[gnu::weak, gnu::visibility("default")]] void __asan_handle_no_return();
}
// NOLINTEND(readability-identifier-naming)

#ifdef SPWAVE_CALL_ON_STACK
asm(".pushsection .text\n"
    ".p2align 4\n"
    ".globl spwave_call_on_stack\n"
    ".hidden spwave_call_on_stack\n"
    ".type spwave_call_on_stack, %function\n"
    "spwave_call_on_stack:\n"
    ".cfi_startproc\n" SPWAVE_CALL_ON_STACK "ret\n"
    ".cfi_endproc\n"
    ".size spwave_call_on_stack, . - spwave_call_on_stack\n"
    ".popsection");
#endif

void spwave::rt::callOnStack([[maybe_unused]] void *Top,
                             FunctionRef<void()> Body) {
#ifdef SPWAVE_CALL_ON_STACK
  // AddressSanitizer must know the bounds of a stack on which anything throws.
  if (!__asan_handle_no_return)
    return spwave_call_on_stack(
        &Body,
        [](void *Erased) noexcept {
          (*static_cast<decltype(Body) *>(Erased))();
        },
        Top);
#endif
  Body();
}

void spwave::rt::onLargeStack(FunctionRef<void()> Body) {
  constexpr size_t Bytes = size_t{8} << 20;
  char *Start = mapStack(Bytes);
  if (!Start)
    throw std::bad_alloc();
  std::exception_ptr Thrown;
  callOnStack(Start + Bytes, [&] {
    try {
      Body();
    } catch (...) {
      Thrown = std::current_exception();
    }
  });
  munmap(Start, Bytes);
  if (Thrown)
    std::rethrow_exception(Thrown);
}
