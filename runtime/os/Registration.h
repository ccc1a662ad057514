//===- Registration.h - The file by which libomps meet --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// As it starts, libomp maps a file in /dev/shm that is named after the
/// process. If another copy has been there it aborts, and if the folder is full
/// it gets SIGBUS. It removes the file only in exit(). The serial program has
/// no such file, so the runtime leaves none.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_REGISTRATION_H
#define SPWAVE_RUNTIME_OS_REGISTRATION_H

#include <string>

namespace spwave::rt {

/// Stands in for that file while libomp starts, and then removes it. libomp
/// must be told KMP_DUPLICATE_LIB_OK, and takes the stand-in for another
/// copy's.
class Registration {
public:
  Registration();
  Registration(const Registration &) = delete;
  Registration &operator=(const Registration &) = delete;
  ~Registration();

  /// False if there is no room for the file.
  explicit operator bool() const { return Ready; }

private:
  std::string Path;
  bool Ready = false, IsOwn = false;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_REGISTRATION_H
