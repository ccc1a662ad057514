spwave_add_plugin_library(SpWavePass MODULE
  Candidate.cpp
  Flags.cpp
  LinkTime.cpp
  Options.cpp
  Pipeline.cpp
  Plugin.cpp
  Remarks.cpp
  SpWavePass.cpp
  Steering.cpp)
target_link_libraries(SpWavePass PRIVATE SpWaveAnalysis SpWaveTransforms)
target_compile_definitions(SpWavePass PRIVATE SPWAVE_VERSION="${PROJECT_VERSION}")
target_link_options(SpWavePass PRIVATE
  LINKER:-soname,$<TARGET_FILE_NAME:SpWavePass>)
set_target_properties(SpWavePass PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/spwave)

# The file that users name. It loads the one above.
add_library(SpWave MODULE Loader.cpp)
target_include_directories(SpWave SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(SpWave PRIVATE
  SPWAVE_PASS_FILE="$<TARGET_FILE_NAME:SpWavePass>")
target_compile_options(SpWave PRIVATE -fno-exceptions -fno-rtti)
target_link_libraries(SpWave PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(SpWave PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(SpWave SpWavePass)
