target_sources(VyreRuntime PRIVATE
  Barrier.cpp CpuDevice.cpp Host.cpp HugePages.cpp SharedObject.cpp ThreadPool.cpp)
