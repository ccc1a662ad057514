cmake_minimum_required(VERSION 3.21)
project(SpWave VERSION 0.1.0 LANGUAGES NONE
  DESCRIPTION "Runs serial sparse loops in parallel, with identical results")

set(SPWAVE_LLVM_VERSIONS 22 19) # The first is the default.

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/Subproject.cmake)
  return()
endif()

enable_language(C CXX)
option(SPWAVE_TESTS "Build the tests" OFF)
option(SPWAVE_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra $<$<BOOL:${SPWAVE_WERROR}>:-Werror>)
include_directories(${PROJECT_SOURCE_DIR})
include(cmake/PluginLibrary.cmake)

add_subdirectory(analysis)
add_subdirectory(transforms)
add_subdirectory(pass)
add_subdirectory(runtime)
add_subdirectory(report)
add_subdirectory(benchmarks EXCLUDE_FROM_ALL)
include(cmake/Install.cmake)

if(SPWAVE_TESTS)
  add_subdirectory(test)
endif()
