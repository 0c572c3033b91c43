cmake_minimum_required(VERSION 3.25)
project(Vyre VERSION 0.1.0 LANGUAGES C CXX)

option(VYRE_BUILD_COMPILER "Build the dialect and its tools, which need MLIR 22" ON)
option(VYRE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(VYRE_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(VYRE_BUILD_FUZZERS "Build the fuzzers, which need Clang" OFF)
option(VYRE_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(VYRE_UNITY_BUILD "Compile the files of a folder as one" ON)
option(VYRE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
                    $<$<BOOL:${VYRE_WERROR}>:-Werror>)
# Builders record their own source lines in artifacts, which must not depend on
# where the checkout is.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

if(VYRE_BUILD_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=fuzzer-no-link,address,undefined)
endif()

# Optional: without it there are no cubins, and the tests that need it skip.
find_program(VYRE_NVCC nvcc DOC "The CUDA compiler, for tests and baselines")

# A build without the compiler, such as one with sanitizers, can borrow another's.
if(VYRE_BUILD_COMPILER)
  set(VYRE_COMPILE vyre-compile)
elseif(NOT TARGET Vyre::vyre-compile)
  set(VYRE_COMPILE "" CACHE FILEPATH "A vyre-compile from another build")
  set(VYRE_ARTIFACTS_FROM "" CACHE PATH "A build of these sources, whose artifacts are copied")
endif()

find_package(Threads REQUIRED)
find_package(tl-expected REQUIRED)
find_path(VYRE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
include_directories(SYSTEM ${VYRE_XXHASH_INCLUDE_DIR})
# Private headers go by their paths from here.
include_directories(${PROJECT_SOURCE_DIR})
include(cmake/Artifacts.cmake)
include(cmake/Kernels.cmake)
include(cmake/Libraries.cmake)

# Each part uses only those before it; docs/internals/tree.md has the rules.
add_subdirectory(runtime)
add_subdirectory(offload)
add_subdirectory(io)
add_subdirectory(simulator)
add_subdirectory(gpu-runtime)
if(VYRE_BUILD_COMPILER)
  include(cmake/Compiler.cmake)
endif()
add_subdirectory(lib/Primitives/Host)
add_subdirectory(libraries)
add_subdirectory(tools)

get_property(headers GLOBAL PROPERTY VYRE_PUBLIC_HEADERS)
list(REMOVE_DUPLICATES headers)
if(NOT PROJECT_IS_TOP_LEVEL)
  # As the installed package has them.
  set(VYRE_INCLUDE_DIRS ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include ${headers}
      CACHE INTERNAL "")
  set(VYRE_TOOLS_DIR ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} CACHE INTERNAL "")
  set(VYRE_GPU_LIT_CONFIG ${PROJECT_BINARY_DIR}/lib/vyre-gpu.lit.py CACHE INTERNAL "")
endif()
include(cmake/Install.cmake)
if(VYRE_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/Archives.cmake)
endif()
if(VYRE_BUILD_COMPILER AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(examples)
endif()

if(VYRE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(unittests)
  if(VYRE_BUILD_COMPILER)
    add_subdirectory(test)
  endif()
endif()
if(VYRE_BUILD_BENCHMARKS AND VYRE_COMPILE)
  add_subdirectory(bench)
endif()
if(VYRE_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()
if(VYRE_UNITY_BUILD)
  vyre_compile_by_folder(${PROJECT_SOURCE_DIR})
endif()
