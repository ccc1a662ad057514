spwave_add_plugin_library(SpWave MODULE
  Candidate.cpp
  Flags.cpp
  Options.cpp
  Plugin.cpp
  Remarks.cpp
  SpWavePass.cpp
  Steering.cpp)
target_link_libraries(SpWave PRIVATE SpWaveAnalysis SpWaveTransforms)
target_compile_definitions(SpWave PRIVATE SPWAVE_VERSION="${PROJECT_VERSION}")
set_target_properties(SpWave PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
