# Gives the build tree the layout of an installation, and copies that. Every file
# finds the others by relative paths, so a prefix can be moved.

include(CMakePackageConfigHelpers)

configure_file(include/spwave.h include/spwave.h COPYONLY)
configure_file(cmake/spwave-${SPWAVE_LLVM_VERSION}.cfg share/spwave/spwave.cfg
  COPYONLY)
foreach(name spwave-lto.cfg spwave-measure.cfg spwave-advise.cfg)
  configure_file(cmake/${name} share/spwave/${name} COPYONLY)
endforeach()
string(CONCAT static_complaint "SpWave cannot make a static program, since it "
  "loads libomp at run time; link without -static or -static-pie")
set(wrappers spwave-cc spwave-c++ spwave-fc)
set(drivers clang clang++ flang)
foreach(wrapper driver IN ZIP_LISTS wrappers drivers)
  configure_file(cmake/spwave-cc.in bin/${wrapper} @ONLY)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/${wrapper} DESTINATION bin)
endforeach()
# CMake takes "spwave-" for a cross compiler's prefix, and looks for tools with it.
foreach(tool llvm-ar llvm-ranlib clang-scan-deps)
  set(link ${PROJECT_BINARY_DIR}/bin/spwave-${tool})
  file(CREATE_LINK ${LLVM_TOOLS_BINARY_DIR}/${tool} ${link} SYMBOLIC)
  install(FILES ${link} DESTINATION bin)
endforeach()
set(linkers lib/spwave/ld.lld lib/spwave/ld.lld-${SPWAVE_LLVM_VERSION})
foreach(linker IN LISTS linkers)
  configure_file(cmake/ld.lld.in ${linker} @ONLY)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/${linker} DESTINATION lib/spwave)
endforeach()
# Meson takes any argument that ends in .so for a library.
file(CREATE_LINK ../libSpWave.so ${PROJECT_BINARY_DIR}/lib/spwave/plugin SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/lib/spwave/plugin DESTINATION lib/spwave)
# A linker reads this script under -static, and under -r, which has no _start.
file(CONFIGURE OUTPUT lib/libspwave_rt.a
  CONTENT "ASSERT(!DEFINED(_start), \"${static_complaint}\")\n")
configure_file(cmake/spwave.pc.in lib/pkgconfig/spwave.pc @ONLY)
configure_file(cmake/SpWaveConfig.cmake.in lib/cmake/SpWave/SpWaveConfig.cmake
  @ONLY)
configure_file(cmake/SpWaveTarget.cmake lib/cmake/SpWave/SpWaveTarget.cmake
  COPYONLY)
write_basic_package_version_file(lib/cmake/SpWave/SpWaveConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)

install(TARGETS SpWave spwave_rt DESTINATION lib)
install(TARGETS SpWavePass DESTINATION lib/spwave)
install(TARGETS spwave-report DESTINATION bin)
install(FILES ${PROJECT_BINARY_DIR}/lib/libspwave_rt.so
  ${PROJECT_BINARY_DIR}/lib/libspwave_rt.a DESTINATION lib)
foreach(directory include lib/cmake lib/pkgconfig share/spwave)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/${directory}/ DESTINATION ${directory})
endforeach()
install(FILES LICENSE README.md DESTINATION share/doc/spwave)
install(DIRECTORY docs examples DESTINATION share/doc/spwave)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME spwave)
set(CPACK_PACKAGE_VENDOR "The SpWave project")
set(CPACK_PACKAGE_CONTACT "The SpWave project")
string(CONCAT CPACK_PACKAGE_DESCRIPTION
  "A plugin for clang and flang ${SPWAVE_LLVM_VERSION} that parallelizes sweeps, "
  "triangular solves,\nfactorizations and the loops around them, with its runtime.")
set(CPACK_PACKAGE_FILE_NAME
  spwave-${PROJECT_VERSION}-llvm${SPWAVE_LLVM_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
# The runtime loads libomp itself, where dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${SPWAVE_LLVM_VERSION}, libomp5 | libomp-x.y")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
