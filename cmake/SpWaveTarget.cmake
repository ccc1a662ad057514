# Defines SpWave::SpWave, for both find_package and FetchContent.

# Sets `out` to a complaint if none of the project's compilers is from LLVM
# `version`. Warns if only some are.
function(spwave_check_compilers out version)
  set(languages C CXX Fortran)
  set(drivers clang clang++ flang)
  set(usable FALSE)
  set(advice "")
  foreach(language driver IN ZIP_LISTS languages drivers)
    set(found
      "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
    if(found MATCHES "^(Clang|LLVMFlang) ${version}\\.")
      set(usable TRUE)
    elseif(CMAKE_${language}_COMPILER_LOADED)
      string(APPEND advice "\n  -DCMAKE_${language}_COMPILER=${driver}-${version}"
        "  (it is ${found})")
    endif()
  endforeach()
  set(${out} "" PARENT_SCOPE)
  if(NOT advice)
    return()
  endif()
  set(advice "Configure a new build directory with:${advice}")
  if(NOT usable)
    set(${out} "This SpWave needs the compilers of LLVM ${version}. ${advice}"
      PARENT_SCOPE)
  elseif(NOT SpWave_FIND_QUIETLY)
    message(WARNING "SpWave leaves serial what LLVM ${version} does not "
      "compile. ${advice}")
  endif()
endfunction()

# Older CMakes give flang no -O even in a release build.
function(spwave_check_optimization)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  foreach(language C CXX Fortran)
    set(flags CMAKE_${language}_FLAGS)
    if(CMAKE_${language}_COMPILER_LOADED
        AND NOT "${${flags}} ${${flags}_${type}}" MATCHES "-O[^0]")
      message(STATUS "SpWave does nothing to ${language} without optimization. "
        "Try -DCMAKE_BUILD_TYPE=Release, or -D${flags}=-O2.")
    endif()
  endforeach()
endfunction()

# CMake drops its own run path from what it installs, so the link flag `run_path`
# gives one that stays. Further arguments are for add_library.
function(spwave_add_target prefix version run_path)
  add_library(SpWave::SpWave SHARED IMPORTED ${ARGN})
  set_target_properties(SpWave::SpWave PROPERTIES
    IMPORTED_LOCATION "${prefix}/lib/libspwave_rt.so.2"
    IMPORTED_SONAME libspwave_rt.so.2
    INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include"
    # With -fuse-ld=lld, this loads the plugin in the linker too.
    INTERFACE_LINK_OPTIONS
      "$<$<LINK_LANGUAGE:C,CXX,Fortran>:-B${prefix}/lib/spwave/>;${run_path}")

  # CMake chooses ThinLTO. These are the other flags of spwave-lto.cfg.
  set(property "$<TARGET_PROPERTY:INTERPROCEDURAL_OPTIMIZATION")
  string(CONCAT link_time "$<AND:"
    "$<OR:$<LINK_LANG_AND_ID:C,Clang>,$<LINK_LANG_AND_ID:CXX,Clang>>,"
    "$<OR:$<BOOL:${property}>>,$<BOOL:${property}_$<UPPER_CASE:$<CONFIG>>>>>>")
  set_property(TARGET SpWave::SpWave APPEND PROPERTY INTERFACE_LINK_OPTIONS
    "$<${link_time}:-fuse-ld=lld>"
    "$<${link_time}:LINKER:-mllvm=-import-instr-limit=10000>")

  math(EXPR next "${version} + 1")
  foreach(language C CXX Fortran)
    set(flags -fpass-plugin)
    if(version LESS 22 AND NOT language STREQUAL Fortran)
      list(APPEND flags -fplugin) # Or clang rejects -mllvm -spwave-options.
    endif()
    set(found "$<${language}_COMPILER_VERSION>")
    string(CONCAT fits "$<AND:$<COMPILE_LANG_AND_ID:${language},Clang,LLVMFlang>,"
      "$<VERSION_GREATER_EQUAL:${found},${version}>,"
      "$<VERSION_LESS:${found},${next}>>")
    foreach(flag IN LISTS flags)
      set_property(TARGET SpWave::SpWave APPEND PROPERTY
        INTERFACE_COMPILE_OPTIONS "$<${fits}:${flag}=${prefix}/lib/libSpWave.so>")
    endforeach()
  endforeach()
  # Meson reads this target too. It takes what it does not know as empty, and so
  # drops the flags above.
  set_property(TARGET SpWave::SpWave APPEND PROPERTY INTERFACE_LINK_OPTIONS
    "$<$<STREQUAL:$<LINK_LANGUAGE>,>:-B${prefix}/lib/spwave/>")
  set_property(TARGET SpWave::SpWave APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
    "$<$<STREQUAL:$<COMPILE_LANGUAGE>,>:-fpass-plugin=${prefix}/lib/spwave/plugin>")

  if(NOT CMAKE_CONFIGURATION_TYPES AND NOT SpWave_FIND_QUIETLY)
    spwave_check_optimization()
  endif()
endfunction()
