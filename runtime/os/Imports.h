//===- Imports.h - What the program's code may call -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_IMPORTS_H
#define SPWAVE_RUNTIME_OS_IMPORTS_H

#include <initializer_list>

namespace spwave::rt {

/// Whether the executable or library that holds \p Code imports one of \p
/// Names. Generated code may call anything.
bool mayCall(const void *Code, std::initializer_list<const char *> Names);

/// The same for the executable.
bool executableMayCall(std::initializer_list<const char *> Names);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_IMPORTS_H
