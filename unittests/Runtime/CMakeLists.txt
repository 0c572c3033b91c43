find_package(nlohmann_json 3.11 REQUIRED)

# The tests' artifact is made by hand, so that they need no compiler. Like the
# compiler's output, its CPU code has no imports, not even a sanitizer's.
add_library(RuntimeTestKernels MODULE Kernels.cpp)
target_link_libraries(RuntimeTestKernels PRIVATE VyreRuntimeHeaders)
target_compile_options(RuntimeTestKernels PRIVATE -fno-sanitize=all)
set(artifacts ${PROJECT_BINARY_DIR}/unittests/artifacts)
set_target_properties(RuntimeTestKernels PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${artifacts} OUTPUT_NAME RuntimeKernels PREFIX "")
configure_file(Kernels.ptx ${artifacts}/RuntimeKernels.ptx COPYONLY)

vyre_add_unittest(RuntimeTests
  SOURCES
    ArtifactTest.cpp
    BufferTest.cpp
    CommandQueueTest.cpp
    CpuTest.cpp
    DriverFailureTest.cpp
    DriverTableTest.cpp
    GpuTest.cpp
    LaunchTest.cpp
    Programs.cpp
    ../Tools/RunToolTest.cpp
  LIBRARIES VyreIo VyreRuntime nlohmann_json::nlohmann_json)
add_dependencies(RuntimeTests RuntimeTestKernels vyre-run)

if(VYRE_NVCC)
  file(REAL_PATH ${VYRE_NVCC} nvcc)
  cmake_path(GET nvcc PARENT_PATH cudaTools)
  find_path(VYRE_CUDA_INCLUDE_DIR cuda.h HINTS ${cudaTools}/../include)
endif()
if(VYRE_CUDA_INCLUDE_DIR)
  set_source_files_properties(DriverTableTest.cpp PROPERTIES
    COMPILE_DEFINITIONS VYRE_HAVE_CUDA_H
    COMPILE_OPTIONS -isystem${VYRE_CUDA_INCLUDE_DIR})
endif()
