//===- caller.h - Whose code an address is in -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_FAULTS_INPUTS_PRELOAD_CALLER_H
#define SPWAVE_TEST_FAULTS_INPUTS_PRELOAD_CALLER_H

// NOLINTBEGIN: this header is C.
#include <dlfcn.h>
#include <link.h>
#include <string.h>

static inline int isIn(void *Address, const char *Library) {
  struct dl_find_object Found;
  return _dl_find_object(Address, &Found) == 0 &&
         strstr(Found.dlfo_link_map->l_name, Library);
}

#define RUNTIME "libspwave_rt.so.2"
// NOLINTEND

#endif // SPWAVE_TEST_FAULTS_INPUTS_PRELOAD_CALLER_H
