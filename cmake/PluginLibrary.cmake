list(GET SPWAVE_LLVM_VERSIONS 0 default_version)
set(SPWAVE_LLVM_VERSION ${default_version} CACHE STRING
  "The major version of the clang that is to load the plugin")
if(NOT SPWAVE_LLVM_VERSION IN_LIST SPWAVE_LLVM_VERSIONS)
  list(JOIN SPWAVE_LLVM_VERSIONS " or " choices)
  message(FATAL_ERROR
    "SPWAVE_LLVM_VERSION is ${SPWAVE_LLVM_VERSION}. Set it to ${choices}.")
endif()

find_package(LLVM ${SPWAVE_LLVM_VERSION}.1 QUIET CONFIG
  HINTS /usr/lib/llvm-${SPWAVE_LLVM_VERSION})
# The isl that Polly bundles is part of libLLVM. Any other would clash with it.
find_path(SPWAVE_ISL_INCLUDE_DIR isl/isl-noexceptions.h NO_CACHE
  PATHS ${LLVM_INCLUDE_DIRS} PATH_SUFFIXES polly NO_DEFAULT_PATH)
if(NOT LLVM_FOUND OR NOT SPWAVE_ISL_INCLUDE_DIR)
  message(FATAL_ERROR
    "SpWave needs the headers of LLVM ${SPWAVE_LLVM_VERSION} and its Polly. On "
    "Debian, install llvm-${SPWAVE_LLVM_VERSION}-dev and "
    "libpolly-${SPWAVE_LLVM_VERSION}-dev. Elsewhere, set LLVM_DIR.")
endif()

# Adds a part of the pass plugin. It links to nothing: the compiler that loads
# the plugin provides LLVM.
function(spwave_add_plugin_library name type)
  add_library(${name} ${type} ${ARGN})
  target_include_directories(${name} SYSTEM PRIVATE
    ${LLVM_INCLUDE_DIRS} ${SPWAVE_ISL_INCLUDE_DIR})
  target_compile_definitions(${name} PRIVATE
    SPWAVE_ASSERTIONS=$<BOOL:${SPWAVE_TESTS}>)
  # The plugin spends its time inside LLVM, so it is optimized only lightly. That
  # and the precompiled headers shorten the build.
  target_compile_options(${name} PRIVATE -fno-exceptions -fno-rtti -O1)
  target_precompile_headers(${name} PRIVATE
    <llvm/Analysis/LoopInfo.h>
    <llvm/Analysis/PostDominators.h>
    <llvm/Analysis/ScalarEvolution.h>
    <llvm/IR/IRBuilder.h>
    <llvm/IR/IntrinsicInst.h>
    <llvm/IR/Module.h>
    <llvm/Transforms/Utils/Cloning.h>)
endfunction()
