find_package(fmt 9 REQUIRED)

add_executable(vyre-bench-ranks Main.cpp ../Process.cpp ../Timing.cpp)
target_compile_definitions(vyre-bench-ranks PRIVATE VYRE_MPIEXEC="${MPIEXEC_EXECUTABLE}")
target_link_libraries(vyre-bench-ranks PRIVATE VyreBenchWorkloads CLI11::CLI11 fmt::fmt
  nlohmann_json::nlohmann_json)
add_dependencies(vyre-bench-ranks vyre-run)
