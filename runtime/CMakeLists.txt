find_library(SPWAVE_LIBOMP libomp.so.5 REQUIRED)
find_library(SPWAVE_XXHASH xxhash REQUIRED)
find_package(nlohmann_json REQUIRED)

# Everything but the entry points, so that tests can link to it.
add_library(SpWaveRuntimeCore OBJECT
  Ascending.cpp
  Bins.cpp
  Contest.cpp
  os/Cores.cpp
  Cursors.cpp
  Execution.cpp
  Fingerprint.cpp
  FloatState.cpp
  Footprint.cpp
  Graph.cpp
  os/Headroom.cpp
  LevelSets.cpp
  LoopState.cpp
  Mappings.cpp
  Mirrors.cpp
  PageTracker.cpp
  Pattern.cpp
  PointToPoint.cpp
  Portrait.cpp
  Process.cpp
  Promises.cpp
  RangeSet.cpp
  Readable.cpp
  Report.cpp
  RunGraph.cpp
  Schedule.cpp
  ScheduleCache.cpp
  Scheduler.cpp
  Scramble.cpp
  SerialReason.cpp
  Settings.cpp
  Survey.cpp
  TaskGrowth.cpp
  os/Team.cpp
  TiledCall.cpp
  TileGrid.cpp
  TilingPolicy.cpp
  Tracer.cpp
  Tuner.cpp
  Unchecked.cpp
  UndoLog.cpp
  Validator.cpp
  Workspace.cpp
  WriteProtection.cpp)
target_link_libraries(SpWaveRuntimeCore
  PUBLIC ${SPWAVE_LIBOMP} ${SPWAVE_XXHASH} nlohmann_json::nlohmann_json)
set_source_files_properties(Unchecked.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-builtin;-fno-sanitize=all")

add_library(spwave_rt SHARED Entry.cpp Steering.cpp)
target_link_libraries(spwave_rt PRIVATE SpWaveRuntimeCore)
set_target_properties(spwave_rt PROPERTIES
  SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# A private C++ library keeps the runtime's allocations away from a program's
# own operator new. The runtime outlives dlclose, since it owes a report.
target_link_options(spwave_rt PRIVATE
  -static-libstdc++
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:-z,nodelete)

# Users' objects call libomp themselves, so -lspwave_rt must bring in both.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/libspwave_rt.so
  CONTENT "INPUT(libspwave_rt.so.1 libomp.so.5)\n")
