find_library(SPWAVE_XXHASH xxhash REQUIRED)
find_package(nlohmann_json REQUIRED)

# Everything but the entry points, so that tests can link to it.
add_library(SpWaveRuntimeCore OBJECT
  Allocations.cpp
  Ascending.cpp
  Bins.cpp
  Contest.cpp
  Cursors.cpp
  Execution.cpp
  Fingerprint.cpp
  FloatState.cpp
  Footprint.cpp
  Graph.cpp
  KeptFile.cpp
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
  TiledCall.cpp
  TileGrid.cpp
  TilingPolicy.cpp
  Tracer.cpp
  Tuner.cpp
  Unchecked.cpp
  UndoLog.cpp
  Validator.cpp
  Workspace.cpp
  WriteProtection.cpp
  os/CallChains.cpp
  os/Cores.cpp
  os/Environment.cpp
  os/Headroom.cpp
  os/Libomp.cpp
  os/Registration.cpp
  os/Sandbox.cpp
  os/Signals.cpp
  os/Stack.cpp
  os/Team.cpp
  os/Threads.cpp
  os/Visit.cpp
  os/Workers.cpp)
target_link_libraries(SpWaveRuntimeCore
  PUBLIC ${CMAKE_DL_LIBS} ${SPWAVE_XXHASH} nlohmann_json::nlohmann_json)
set_source_files_properties(Unchecked.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-builtin;-fno-sanitize=all")

add_library(spwave_rt SHARED Announcement.cpp Entry.cpp Steering.cpp)
target_link_libraries(spwave_rt PRIVATE SpWaveRuntimeCore)
set_target_properties(spwave_rt PROPERTIES
  SUFFIX .so.2
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# A private C++ library keeps the runtime's allocations away from a program's
# own operator new. The runtime outlives dlclose, since it owes a report.
# Binding a symbol lazily would take kilobytes of the program's stack.
target_link_options(spwave_rt PRIVATE
  -static-libstdc++
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:-z,nodelete,-z,now)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/libspwave_rt.so
  CONTENT "INPUT(libspwave_rt.so.2)\n")
