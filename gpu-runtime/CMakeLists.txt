vyre_add_library(VyrePtxDevice SOURCES PtxDevice.cpp Wording.cpp
  PUBLIC VyreSim PRIVATE VyreLauncher ${CMAKE_DL_LIBS})

add_library(VyreGpuRuntime SHARED Mgpu.cpp Registrations.cpp)
target_link_libraries(VyreGpuRuntime PRIVATE VyrePtxDevice)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
target_link_options(VyreGpuRuntime PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(VyreGpuRuntime PROPERTIES LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib SOVERSION ${PROJECT_VERSION_MAJOR})

# This finds the library beside itself.
configure_file(vyre-gpu.lit.py ${PROJECT_BINARY_DIR}/lib/vyre-gpu.lit.py COPYONLY)
