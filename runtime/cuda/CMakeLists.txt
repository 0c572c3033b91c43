target_sources(VyreRuntime PRIVATE
  BlockCache.cpp GpuCode.cpp GpuDevice.cpp Libcuda.cpp SimDevice.cpp Staging.cpp)
target_link_libraries(VyreRuntime PUBLIC VyreSim)
