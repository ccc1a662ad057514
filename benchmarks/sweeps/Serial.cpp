//===- Serial.cpp - The plain loops, compiled without the plugin ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "benchmarks/sweeps/PlainLoops.h"

using namespace spwave::bench;

std::unique_ptr<Contender> spwave::bench::makeSerial(const Problem &P) {
  struct ThisFile;
  return std::make_unique<PlainLoops<ThisFile>>(P);
}
