add_subdirectory(egraph)
add_subdirectory(graph)
add_subdirectory(ifds)

if(VYRE_BUILD_COMPILER)
  vyre_add_compiler_library(VyrePrimitives SOURCES Stock.cpp
    LIBRARIES VyreEGraphKernels VyreGraphKernels VyreIfdsKernels)
  # The compiler declares the stock programs, and gets them here.
  target_link_libraries(VyreHost PUBLIC VyrePrimitives)
endif()
