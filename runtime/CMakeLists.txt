find_library(SPWAVE_XXHASH xxhash REQUIRED)
find_package(nlohmann_json REQUIRED)

# Everything but the entry points, so that tests can link to it.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
set(entry_points driver/Allocator.cpp driver/Annotations.cpp
  driver/Announcement.cpp driver/Entry.cpp driver/Measuring.cpp)
list(REMOVE_ITEM sources ${entry_points})
add_library(SpWaveRuntimeCore OBJECT ${sources})
target_link_libraries(SpWaveRuntimeCore
  PUBLIC ${CMAKE_DL_LIBS} ${SPWAVE_XXHASH} nlohmann_json::nlohmann_json)
target_compile_options(SpWaveRuntimeCore PUBLIC $<$<BOOL:${SPWAVE_TESTS}>:-UNDEBUG>)
set_source_files_properties(support/Unchecked.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-builtin;-fno-sanitize=all")

add_library(spwave_rt SHARED ${entry_points})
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
