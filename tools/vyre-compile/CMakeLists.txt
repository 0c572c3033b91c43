find_package(CLI11 REQUIRED)

add_executable(vyre-compile Main.cpp)
target_compile_definitions(vyre-compile PRIVATE VYRE_VERSION="${PROJECT_VERSION}")
target_link_libraries(vyre-compile PRIVATE VyreHost VyreOutput CLI11::CLI11)
