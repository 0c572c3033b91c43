cmake_minimum_required(VERSION 3.25)
project(VyreDataflow LANGUAGES C CXX)

find_package(Vyre REQUIRED COMPONENTS Compiler)

add_executable(use-after-dealloc UseAfterDealloc.cpp)
target_link_libraries(use-after-dealloc PRIVATE Vyre::IfdsPasses)
