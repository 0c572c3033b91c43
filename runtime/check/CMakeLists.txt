target_sources(VyreRuntime PRIVATE ItemOrder.cpp RaceFinder.cpp SerialCheck.cpp)
