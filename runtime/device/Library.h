//===- Library.h - A library that is loaded on demand ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DEVICE_LIBRARY_H
#define SPWAVE_RUNTIME_DEVICE_LIBRARY_H

#include "runtime/device/Device.h"
#include <dlfcn.h>

namespace spwave::rt {

/// It stays loaded. Members throw DeviceError.
class Library {
public:
  explicit Library(const char *File)
      : Handle(require(dlopen(File, RTLD_NOW))) {}

  template <typename Function> Function *find(const char *Name) const {
    return reinterpret_cast<Function *>(require(dlsym(Handle, Name)));
  }

private:
  static void *require(void *Found) {
    if (!Found)
      throw DeviceError(DeviceError::AllLoops,
                        std::string("a library cannot be loaded: ") +
                            dlerror());
    return Found;
  }

  void *Handle;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DEVICE_LIBRARY_H
