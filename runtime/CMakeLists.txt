find_package(nlohmann_json 3.11 REQUIRED)

vyre_add_library(VyreRuntimeHeaders INCLUDE include PUBLIC tl::expected)
# The file format alone, which the compiler links too.
vyre_add_library(VyreArtifact SOURCES core/Artifact.cpp core/Manifest.cpp core/Verify.cpp
  PUBLIC VyreRuntimeHeaders PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
vyre_add_library(VyreLauncher
  SOURCES core/Binding.cpp core/Buffer.cpp core/CommandQueue.cpp core/Device.cpp core/Module.cpp
          core/Shape.cpp cpu/Barrier.cpp cpu/CpuDevice.cpp cpu/Host.cpp cpu/ThreadPool.cpp
          cuda/GpuCode.cpp cuda/GpuDevice.cpp cuda/Libcuda.cpp cuda/Staging.cpp
  PUBLIC VyreArtifact PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# Shared, so that a JIT can load it. It exports only the C API.
add_library(VyreRuntimeC SHARED capi/Buffer.cpp capi/Device.cpp capi/Launch.cpp)
target_include_directories(VyreRuntimeC INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(VyreRuntimeC PRIVATE VyreLauncher)
target_link_options(VyreRuntimeC PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
set_target_properties(VyreRuntimeC PROPERTIES CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib SOVERSION ${PROJECT_VERSION_MAJOR})
