file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
spwave_add_plugin_library(SpWaveAnalysis OBJECT ${sources})
