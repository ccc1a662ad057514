//===- Sandbox.h - Notices seccomp filters --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A filter that the process inherits is a container's, and allows what
/// ordinary programs do. One that the program installs may allow only what its
/// serial code does, and kill it for anything else.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_SANDBOX_H
#define SPWAVE_RUNTIME_OS_SANDBOX_H

namespace spwave::rt {

/// Whether the calling thread has been sandboxed since the runtime was loaded.
/// It takes one system call, or none once the program has announced that. It
/// may miss a filter that is added to an inherited one.
bool isSandboxed();

/// The same, but slow and sure. Ask before starting a thread.
bool hasNewFilter();

/// Makes the answer yes from now on, for all threads.
void noteSandbox();
bool isSandboxNoted();

/// Whether the process runs under qemu-user, which knows nothing of seccomp.
bool isEmulated();

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_SANDBOX_H
