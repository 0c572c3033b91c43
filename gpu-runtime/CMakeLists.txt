vyre_add_library(VyrePtxDevice SOURCES PtxDevice.cpp Wording.cpp
  PUBLIC VyreSim PRIVATE VyreLauncher ${CMAKE_DL_LIBS})

# It exports only the mgpu functions.
add_library(VyreGpuRuntime SHARED Mgpu.cpp Registrations.cpp)
target_link_libraries(VyreGpuRuntime PRIVATE VyrePtxDevice)
target_link_options(VyreGpuRuntime PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
set_target_properties(VyreGpuRuntime PROPERTIES CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib SOVERSION ${PROJECT_VERSION_MAJOR})

# This finds the library beside itself.
configure_file(vyre-gpu.lit.py ${PROJECT_BINARY_DIR}/lib/vyre-gpu.lit.py COPYONLY)
