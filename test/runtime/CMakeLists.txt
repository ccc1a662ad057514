find_library(SPWAVE_LIBOMP libomp.so.5 REQUIRED)

# Assertions are slow to optimize and gain nothing from it.
add_compile_options(-O1)

add_library(RuntimeCallers OBJECT
  callers/HandLoop.cpp callers/Pages.cpp callers/SanitizerThread.cpp
  callers/System.cpp)

# Tests of the runtime's parts, which lit runs as a suite of their own.
add_executable(RuntimeUnitTests
  unit/AllocationsTest.cpp
  unit/ControlGroupsTest.cpp
  unit/DependencesTest.cpp
  unit/DeviceCacheTest.cpp
  unit/DeviceLevelsTest.cpp
  unit/DeviceTunerTest.cpp
  unit/DispatcherTest.cpp
  unit/FingerprintTest.cpp
  unit/GraphTest.cpp
  unit/HistogramsTest.cpp
  unit/IdlingTest.cpp
  unit/IndexSetTest.cpp
  unit/InspectionPolicyTest.cpp
  unit/InspectionTest.cpp
  unit/LoopTimesTest.cpp
  unit/PackPolicyTest.cpp
  unit/PageTrackerTest.cpp
  unit/RangeSetTest.cpp
  unit/RanksTest.cpp
  unit/ReportTest.cpp
  unit/ScheduleCacheTest.cpp
  unit/ScheduleProfileTest.cpp
  unit/SchedulerTest.cpp
  unit/PipelineTest.cpp
  unit/SettingsTest.cpp
  unit/TileGridTest.cpp
  unit/TrackingEndTest.cpp
  unit/TunerTest.cpp
  unit/ValidatorTest.cpp
  ${PROJECT_SOURCE_DIR}/runtime/driver/Entry.cpp)
target_link_libraries(RuntimeUnitTests
  PRIVATE RuntimeCallers SpWaveRuntimeCore GTest::gtest_main)
set_target_properties(RuntimeUnitTests PROPERTIES RUNTIME_OUTPUT_DIRECTORY unit)
configure_file(unit/lit.site.cfg.py.in unit/lit.site.cfg.py @ONLY)

# Tests of the shared library. It reads its settings once, so the .test files
# here start these anew for each.
add_executable(RuntimeAbiTests
  abi/CacheTest.cpp
  abi/HostTest.cpp
  abi/ScratchTest.cpp
  abi/SweepTest.cpp
  abi/ThreadStateTest.cpp
  abi/TrackingTest.cpp
  abi/UndoTest.cpp)
target_link_libraries(RuntimeAbiTests
  PRIVATE RuntimeCallers spwave_rt ${SPWAVE_LIBOMP} GTest::gtest_main)
