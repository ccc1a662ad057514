# A user's project. With -DURL=... it fetches SpWave, and otherwise finds it.
cmake_minimum_required(VERSION 3.21)
project(Solver C CXX ASM)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
endif()

if(URL)
  include(FetchContent)
  FetchContent_Declare(SpWave GIT_REPOSITORY ${URL} GIT_TAG ${TAG})
  FetchContent_MakeAvailable(SpWave)
else()
  find_package(SpWave 0.1 REQUIRED)
endif()

add_library(kernels STATIC Backward.cpp constant.S)
target_link_libraries(kernels PRIVATE SpWave::SpWave)
add_executable(solver main.c)
target_link_libraries(solver PRIVATE kernels SpWave::SpWave)

if(CMAKE_Fortran_COMPILER)
  add_executable(scatter scatter.f90)
  target_link_libraries(scatter PRIVATE SpWave::SpWave)
endif()
