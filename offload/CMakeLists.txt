# Built on the C API alone, and shipped in its library.
target_sources(VyreRuntimeC PRIVATE Offload.cpp)
target_include_directories(VyreRuntimeC PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_property(GLOBAL APPEND PROPERTY VYRE_PUBLIC_HEADERS ${CMAKE_CURRENT_SOURCE_DIR}/include)
