find_program(SPWAVE_LIT lit REQUIRED HINTS ${LLVM_TOOLS_BINARY_DIR})
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# The example as a user without SpWave would build it.
file(GLOB pcg_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/pcg/*.cpp)
add_executable(pcg ${pcg_sources})
set_target_properties(pcg PROPERTIES CXX_STANDARD 17)

# Never built: this tells clang-tidy where the MPI examples find mpi.h.
find_path(SPWAVE_MPI_INCLUDE_DIR mpi.h PATH_SUFFIXES mpich)
if(SPWAVE_MPI_INCLUDE_DIR)
  file(GLOB_RECURSE mpi_sources CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/examples/mpi/*.cpp)
  add_library(mpicg OBJECT EXCLUDE_FROM_ALL ${mpi_sources})
  target_include_directories(mpicg SYSTEM PRIVATE ${SPWAVE_MPI_INCLUDE_DIR})
endif()

find_package(GTest REQUIRED)
add_executable(KernelTests kernel/VerifierTest.cpp)
target_include_directories(KernelTests SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(KernelTests PRIVATE SpWaveAnalysis LLVM GTest::gtest_main)

add_subdirectory(offload/Inputs/driver)
add_subdirectory(runtime)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# lit takes further options, such as --filter, from the variable LIT_OPTS.
add_custom_target(check
  COMMAND ${SPWAVE_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS SpWave spwave_rt spwave-report pcg RuntimeUnitTests RuntimeAbiTests
    KernelTests SimulatedDriver
  COMMENT "Running the tests"
  USES_TERMINAL)
