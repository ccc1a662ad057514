//===- Environment.h - The variables that libomp is shown -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// libomp takes its settings from the environment alone, and aborts or hangs on
/// some values that the serial program would never have read.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_ENVIRONMENT_H
#define SPWAVE_RUNTIME_OS_ENVIRONMENT_H

#include <string>
#include <vector>

namespace spwave::rt {

/// The first number of OMP_NUM_THREADS, or zero if it is unset or malformed.
/// The first call reads it, and warns of the latter.
unsigned requestedThreads();

/// Whether any variable may have libomp bind threads.
bool isBindingRequested();

/// Whether any says how long idle threads are to spin.
bool isWaitingSpecified();

/// Points `environ` at a vetted copy for the length of a scope. Another thread
/// that looks meanwhile finds all of its own variables.
class VettedEnvironment {
public:
  /// \p Settings have the form NAME=VALUE, and replace those of the program. If
  /// \p OnlyForLoops, libomp serves nothing else, and also gets no variable
  /// that has it print, or that tunes its internals.
  VettedEnvironment(std::vector<std::string> Settings, bool OnlyForLoops);
  VettedEnvironment(const VettedEnvironment &) = delete;
  VettedEnvironment &operator=(const VettedEnvironment &) = delete;
  ~VettedEnvironment();

private:
  char **Original, **Vetted;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_ENVIRONMENT_H
