# A stand-in for NVIDIA's driver: see Driver.cpp.
add_library(SimulatedDriver SHARED
  Arithmetic.cpp Decoder.cpp Device.cpp Driver.cpp Interpreter.cpp Memory.cpp Parser.cpp)
# An interpreter is too slow without optimization, whatever the build type.
target_compile_options(SimulatedDriver PRIVATE -O2 -ffp-contract=off)
set_target_properties(SimulatedDriver PROPERTIES
  OUTPUT_NAME cuda
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/offload/driver)

# This file hides a real driver, so that the host device is used.
file(WRITE ${PROJECT_BINARY_DIR}/test/offload/no-driver/libcuda.so "")
