# The programs that benchmarks/run starts. Only the clang that the plugin was
# built for can compile them.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR
   NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^${SPWAVE_LLVM_VERSION}\\.")
  return()
endif()

# Otherwise, where a short loop happens to lie can change its speed by a third.
add_compile_options(-falign-loops=32)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-mbranches-within-32B-boundaries)
endif()

set(pcg ${PROJECT_SOURCE_DIR}/examples/pcg)
add_library(BenchmarkInputs OBJECT EXCLUDE_FROM_ALL
  sweeps/Pattern.cpp
  sweeps/Problem.cpp
  ${pcg}/LineReader.cpp
  ${pcg}/Matrix.cpp
  ${pcg}/MatrixMarket.cpp)

add_executable(bench-sweeps EXCLUDE_FROM_ALL
  sweeps/Lanes.cpp
  sweeps/LevelPlan.cpp
  sweeps/LevelSets.cpp
  sweeps/Limit.cpp
  sweeps/Main.cpp
  sweeps/Mkl.cpp
  sweeps/Race.cpp
  sweeps/Serial.cpp
  sweeps/Solve.cpp
  sweeps/SpWave.cpp
  sweeps/Triad.cpp)
target_compile_options(bench-sweeps PRIVATE -fopenmp)
target_link_libraries(bench-sweeps
  PRIVATE BenchmarkInputs spwave_rt ${SPWAVE_LIBOMP})

set(plugin ${PROJECT_BINARY_DIR}/lib/libSpWave.so)
add_dependencies(bench-sweeps SpWave)
set_source_files_properties(sweeps/SpWave.cpp PROPERTIES
  COMPILE_OPTIONS -fpass-plugin=${plugin}
  OBJECT_DEPENDS ${PROJECT_BINARY_DIR}/lib/spwave/libSpWavePass.so)
# A compiler cache may not notice that the plugin has changed.
set_target_properties(bench-sweeps PROPERTIES CXX_COMPILER_LAUNCHER "")

find_path(SPWAVE_MKL_INCLUDE_DIR mkl_spblas.h
  HINTS ENV MKLROOT PATH_SUFFIXES include mkl)
set(mkl "")
# Its threads come from libomp, like those of every other contender.
foreach(part intel_lp64 intel_thread core)
  find_library(SPWAVE_MKL_${part} mkl_${part}
    HINTS ENV MKLROOT PATH_SUFFIXES lib lib/intel64)
  list(APPEND mkl ${SPWAVE_MKL_${part}})
endforeach()
if(SPWAVE_MKL_INCLUDE_DIR AND NOT mkl MATCHES "NOTFOUND")
  set_source_files_properties(sweeps/Mkl.cpp PROPERTIES
    COMPILE_DEFINITIONS SPWAVE_HAVE_MKL
    COMPILE_OPTIONS -isystem${SPWAVE_MKL_INCLUDE_DIR})
  target_link_libraries(bench-sweeps PRIVATE ${mkl})
endif()

add_executable(bench-model EXCLUDE_FROM_ALL
  model/Main.cpp
  model/SweepGraph.cpp)
target_compile_options(bench-model PRIVATE -fopenmp)
target_link_libraries(bench-model
  PRIVATE BenchmarkInputs SpWaveRuntimeCore -l:libomp.so.5)
