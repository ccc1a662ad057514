//===- Status.h - The results of driver calls -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_STATUS_H
#define SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_STATUS_H

namespace simulator {

/// The values are those of CUDA's CUresult.
enum class Status {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  InvalidDevice = 101,
  InvalidPtx = 218,
  NotFound = 500,
  IllegalAddress = 700,
  LaunchOutOfResources = 701,
  AlreadyRegistered = 712,
  NotRegistered = 713,
  MisalignedAddress = 716,
  LaunchFailed = 719,
  NotSupported = 801,
  Unknown = 999
};

} // namespace simulator

#endif // SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_STATUS_H
