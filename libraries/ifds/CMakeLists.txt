if(VYRE_BUILD_COMPILER)
  vyre_add_compiler_library(VyreIfdsKernels
    SOURCES kernels/BlockExploder.cpp kernels/Explode.cpp kernels/IndexCalls.cpp
            kernels/PointsToCycles.cpp
            kernels/PointsToHubs.cpp kernels/PointsToSets.cpp kernels/Records.cpp
            kernels/Search.cpp kernels/Solve.cpp kernels/Stock.cpp
    INCLUDE include LIBRARIES VyreGeneralPrimitives)
endif()

vyre_add_library(VyreIfdsFile
  SOURCES files/LabelledFile.cpp files/NodeFile.cpp files/Problem.cpp files/ProblemFile.cpp
  INCLUDE include PUBLIC VyreIo)

if(VYRE_COMPILE)
  vyre_add_library(VyreIfds
    SOURCES host/Constraints.cpp host/PointsTo.cpp host/Reduce.cpp host/Solver.cpp
            host/Supergraph.cpp host/Witnesses.cpp
    PUBLIC VyreIfdsFile VyrePrimitivesHost)
  vyre_embed_kernels(VyreIfds ifdsKernels
    "ifds_copy_logs"
    "ifds_explode partial=1"
    "ifds_index_calls validated=1"
    "ifds_search validated=1"
    "ifds_solve validated=1 partial=1"
    "points_to_collapse validated=1"
    "points_to_compact validated=1"
    "points_to_focus validated=1"
    "points_to_link validated=1"
    "points_to_plan validated=1"
    "points_to_propagate validated=1")
endif()

if(VYRE_BUILD_COMPILER)
  # The C library's models are inside the passes, so that a plugin needs no files.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS passes/libc.txt)
  file(READ passes/libc.txt table)
  file(CONFIGURE OUTPUT CLibrary.inc CONTENT "R\"table(@table@)table\"\n" @ONLY)

  vyre_add_compiler_library(VyreIfdsPasses
    SOURCES passes/Aliases.cpp passes/Analysis.cpp passes/Constrain.cpp
            passes/ConstrainCalls.cpp passes/ConstrainOps.cpp passes/Library.cpp
            passes/MakeProblem.cpp passes/Memory.cpp passes/Program.cpp passes/Queries.cpp
            passes/Shapes.cpp passes/Solution.cpp passes/Wrappers.cpp passes/taint/Calls.cpp
            passes/taint/Cells.cpp passes/taint/Facts.cpp passes/taint/Flows.cpp
            passes/taint/Gaps.cpp passes/taint/Regions.cpp passes/taint/Roles.cpp
            passes/taint/Taint.cpp
    INCLUDE include LIBRARIES VyreIfds)
  target_include_directories(VyreIfdsPasses PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endif()
