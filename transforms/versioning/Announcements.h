//===- Announcements.h - Warns the runtime of a sandbox -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A program that installs a seccomp filter may be killed for the very system
/// call with which the runtime would find out. So spwave_announce goes before
/// each call of the C library or libseccomp that may install one.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_VERSIONING_ANNOUNCEMENTS_H
#define SPWAVE_TRANSFORMS_VERSIONING_ANNOUNCEMENTS_H

namespace llvm {
class Module;
} // namespace llvm

namespace spwave {

/// Returns whether \p M has any such call.
bool announceSandboxes(llvm::Module &M);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_VERSIONING_ANNOUNCEMENTS_H
