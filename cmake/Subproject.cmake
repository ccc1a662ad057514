# What FetchContent and add_subdirectory get. SpWave is built as a project of its
# own, since the user's flags and build type are not meant for a compiler plugin.

include(ExternalProject)
include(${CMAKE_CURRENT_LIST_DIR}/SpWaveTarget.cmake)

if(NOT SPWAVE_LLVM_VERSION)
  list(GET SPWAVE_LLVM_VERSIONS 0 SPWAVE_LLVM_VERSION)
  foreach(language Fortran C CXX)
    string(REGEX MATCH "^[0-9]+" major "${CMAKE_${language}_COMPILER_VERSION}")
    if(CMAKE_${language}_COMPILER_ID MATCHES "^(Clang|LLVMFlang)$"
        AND major IN_LIST SPWAVE_LLVM_VERSIONS)
      set(SPWAVE_LLVM_VERSION ${major})
    endif()
  endforeach()
endif()
spwave_check_compilers(complaint ${SPWAVE_LLVM_VERSION})
if(complaint)
  message(FATAL_ERROR "${complaint}")
endif()

find_program(SPWAVE_C_COMPILER NAMES clang-${SPWAVE_LLVM_VERSION} clang REQUIRED)
find_program(SPWAVE_CXX_COMPILER
  NAMES clang++-${SPWAVE_LLVM_VERSION} clang++ REQUIRED)
set(settings
  -DCMAKE_C_COMPILER:FILEPATH=${SPWAVE_C_COMPILER}
  -DCMAKE_CXX_COMPILER:FILEPATH=${SPWAVE_CXX_COMPILER}
  -DCMAKE_CXX_FLAGS:STRING=
  -DCMAKE_BUILD_TYPE:STRING=Release)
foreach(name SPWAVE_LLVM_VERSION SPWAVE_WERROR LLVM_DIR CMAKE_PREFIX_PATH
    CMAKE_CXX_COMPILER_LAUNCHER)
  if(DEFINED ${name})
    list(APPEND settings "-D${name}:STRING=${${name}}")
  endif()
endforeach()

# A build tree has the layout of an installation.
set(prefix ${PROJECT_BINARY_DIR}/prefix)
set(generator "")
if(CMAKE_GENERATOR STREQUAL "Ninja Multi-Config")
  set(generator CMAKE_GENERATOR Ninja)
endif()
ExternalProject_Add(SpWaveBuild
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${prefix}
  ${generator}
  CMAKE_CACHE_ARGS ${settings}
  BUILD_BYPRODUCTS ${prefix}/lib/libspwave_rt.so.2
  BUILD_ALWAYS TRUE
  USES_TERMINAL_BUILD TRUE
  INSTALL_COMMAND "")

file(MAKE_DIRECTORY ${prefix}/include)
# The runtime is installed with the user's project, wherever that goes. CMake
# garbles a dollar sign in a link option, but not in a file of options.
install(FILES ${prefix}/lib/libspwave_rt.so.2 DESTINATION lib)
file(CONFIGURE OUTPUT run-path.rsp @ONLY
  CONTENT [["-Wl,-rpath,$ORIGIN/../lib:@CMAKE_INSTALL_PREFIX@/lib"]])
spwave_add_target(${prefix} ${SPWAVE_LLVM_VERSION}
  "@${CMAKE_CURRENT_BINARY_DIR}/run-path.rsp" GLOBAL)
add_dependencies(SpWave::SpWave SpWaveBuild)
set(SpWave_PREFIX ${prefix} CACHE INTERNAL "Where SpWave is built")
