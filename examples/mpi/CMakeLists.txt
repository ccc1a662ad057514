cmake_minimum_required(VERSION 3.21)
project(MpiExamples LANGUAGES CXX)

set(MPI_CXX_SKIP_MPICXX ON) # The programs use MPI's C interface.
find_package(MPI REQUIRED)
find_package(SpWave REQUIRED)

add_executable(mpicg Main.cpp Slab.cpp Solver.cpp)
target_compile_features(mpicg PRIVATE cxx_std_17)
target_link_libraries(mpicg PRIVATE MPI::MPI_CXX SpWave::SpWave)

add_executable(mpitranspose
  transpose/Exchange.cpp transpose/Histogram.cpp transpose/Lists.cpp
  transpose/Main.cpp transpose/Matrix.cpp transpose/Options.cpp
  transpose/Runs.cpp transpose/Unsorted.cpp)
target_compile_features(mpitranspose PRIVATE cxx_std_17)
target_link_libraries(mpitranspose PRIVATE MPI::MPI_CXX SpWave::SpWave)
