add_executable(spwave-report
  ../analysis/kernel/Symbols.cpp
  Advice.cpp
  Folding.cpp
  Inputs.cpp
  Join.cpp
  Listing.cpp
  Main.cpp
  Notes.cpp
  Page.cpp
  Pictures.cpp
  Places.cpp
  Records.cpp
  Rows.cpp
  RunReport.cpp
  Sources.cpp
  Table.cpp
  Text.cpp)
set_target_properties(spwave-report PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(spwave-report SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(spwave-report PRIVATE
  SPWAVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(spwave-report PRIVATE LLVM)
# The command spends its time in LLVM's parsers. Light optimization and the
# precompiled headers shorten the build.
target_compile_options(spwave-report PRIVATE -fno-exceptions -fno-rtti -O1)
target_precompile_headers(spwave-report PRIVATE
  <llvm/ADT/StringExtras.h>
  <llvm/Support/FileSystem.h>
  <llvm/Support/FormatVariadic.h>
  <llvm/Support/JSON.h>)
