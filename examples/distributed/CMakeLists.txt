cmake_minimum_required(VERSION 3.25)
project(VyreDistributed LANGUAGES C CXX)

find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Vyre REQUIRED COMPONENTS Compiler)

vyre_add_artifact(relax.vyre SOURCE relax.mlir)
add_executable(distances Distances.cpp relax.vyre)
target_compile_definitions(distances PRIVATE RELAX="${CMAKE_CURRENT_BINARY_DIR}/relax.vyre"
  OMPI_SKIP_MPICXX)
target_link_libraries(distances PRIVATE Vyre::Graph Vyre::GraphFile MPI::MPI_CXX)
