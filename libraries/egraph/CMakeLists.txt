if(VYRE_BUILD_COMPILER)
  vyre_add_compiler_library(VyreEGraphKernels
    SOURCES kernels/Closure.cpp kernels/Columns.cpp kernels/Extract.cpp kernels/ExtractInOrder.cpp
            kernels/Iteration.cpp kernels/Matching.cpp kernels/PackedRows.cpp kernels/Pricing.cpp
            kernels/Rebuild.cpp kernels/Stock.cpp kernels/Support.cpp
    INCLUDE include LIBRARIES VyreGeneralPrimitives)
endif()

# What needs no device: snapshots, plans, rules and files.
find_package(nlohmann_json 3.11 REQUIRED)
vyre_add_library(VyreEGraphHost
  SOURCES files/OpCosts.cpp files/ReadEGraph.cpp files/Rules.cpp files/Unions.cpp
          files/WriteEGraph.cpp host/BucketPlan.cpp host/ClassSet.cpp host/Extraction.cpp
          host/HostEGraph.cpp host/Snapshot.cpp
  INCLUDE include PUBLIC VyreIo PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# Its headers declare the device's functions too.
target_include_directories(VyreEGraphHost PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/Primitives/Host/include>)

if(VYRE_COMPILE)
  vyre_add_library(VyreEGraph
    SOURCES host/BinaryForm.cpp host/DeviceEGraph.cpp host/Equivalences.cpp host/RuleProgram.cpp
            host/Saturation.cpp
    PUBLIC VyreEGraphHost VyrePrimitivesHost)
  vyre_embed_kernels(VyreEGraph egraphKernels
    "egraph_close validated=1"
    "egraph_count"
    "egraph_equivalences partial=1"
    "egraph_extract validated=1 partial=1"
    "egraph_index validated=1"
    "egraph_match validated=1 partial=1"
    "egraph_move validated=1"
    "egraph_rebuild validated=1 counted=1 partial=1"
    "egraph_renumber"
    "egraph_signatures validated=1"
    "egraph_union")
endif()
