find_program(SPWAVE_LIT lit REQUIRED HINTS ${LLVM_TOOLS_BINARY_DIR})
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# The example as a user without SpWave would build it.
file(GLOB pcg_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/pcg/*.cpp)
add_executable(pcg ${pcg_sources})
set_target_properties(pcg PROPERTIES CXX_STANDARD 17)

add_subdirectory(runtime)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# lit takes further options, such as --filter, from the variable LIT_OPTS.
add_custom_target(check
  COMMAND ${SPWAVE_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS SpWave spwave_rt spwave-report pcg RuntimeUnitTests RuntimeAbiTests
  COMMENT "Running the tests"
  USES_TERMINAL)
