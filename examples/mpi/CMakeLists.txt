cmake_minimum_required(VERSION 3.21)
project(mpicg LANGUAGES CXX)

set(MPI_CXX_SKIP_MPICXX ON) # The program uses MPI's C interface.
find_package(MPI REQUIRED)
find_package(SpWave REQUIRED)

add_executable(mpicg Main.cpp Slab.cpp Solver.cpp)
target_compile_features(mpicg PRIVATE cxx_std_17)
target_link_libraries(mpicg PRIVATE MPI::MPI_CXX SpWave::SpWave)
