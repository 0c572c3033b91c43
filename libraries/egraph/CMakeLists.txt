if(VYRE_BUILD_COMPILER)
  vyre_add_compiler_library(VyreEGraphKernels
    SOURCES kernels/Applying.cpp kernels/Closure.cpp kernels/Columns.cpp kernels/Conditions.cpp
            kernels/Extract.cpp kernels/ExtractInOrder.cpp kernels/Folding.cpp kernels/Iteration.cpp
            kernels/Matching.cpp kernels/PackedRows.cpp kernels/Pricing.cpp kernels/Rebuild.cpp
            kernels/Stock.cpp kernels/Support.cpp kernels/Tasks.cpp
    INCLUDE include LIBRARIES VyreGeneralPrimitives)
endif()

# What needs no device: snapshots, plans, rules and files.
find_package(nlohmann_json 3.11 REQUIRED)
vyre_add_library(VyreEGraphHost
  SOURCES dag/Dag.cpp dag/Exact.cpp dag/Improve.cpp dag/Solver.cpp
          files/Namesakes.cpp files/OpCosts.cpp files/ReadEGraph.cpp files/Rules.cpp
          files/TermParser.cpp files/Unions.cpp files/WriteEGraph.cpp
          host/BucketPlan.cpp host/ClassSet.cpp host/Constant.cpp host/Extraction.cpp
          host/HostEGraph.cpp host/Query.cpp host/Scheduler.cpp host/Snapshot.cpp
          serial/Constants.cpp serial/Matcher.cpp serial/NodeTable.cpp serial/Proofs.cpp
          serial/SerialEGraph.cpp serial/SerialSaturation.cpp
  INCLUDE include PUBLIC VyreIo PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# Its headers declare the device's functions too.
target_include_directories(VyreEGraphHost PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/Primitives/Host/include>)

if(VYRE_COMPILE)
  vyre_add_library(VyreEGraph
    SOURCES host/BinaryForm.cpp host/DeviceEGraph.cpp host/DeviceFinder.cpp host/Engine.cpp
            host/Equivalences.cpp host/RuleProgram.cpp host/Saturation.cpp host/Saturator.cpp
    PUBLIC VyreEGraphHost VyrePrimitivesHost)
  vyre_embed_kernels(VyreEGraph egraphKernels
    "egraph_close validated=1 folds=0"
    "egraph_close.folds validated=1 partial=1"
    "egraph_count"
    "egraph_equivalences partial=1"
    "egraph_extract validated=1 partial=1"
    "egraph_index validated=1"
    "egraph_match validated=1 partial=1 conditions=0"
    "egraph_match.conditions validated=1 partial=1"
    "egraph_move validated=1"
    "egraph_rebuild validated=1 counted=1 partial=1"
    "egraph_renumber"
    "egraph_signatures validated=1"
    "egraph_union")
endif()

if(VYRE_BUILD_COMPILER)
  # The shipped patterns are inside the pass, so that a plugin needs no files.
  find_program(VYRE_PDLL mlir-pdll HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  set(entries "")
  foreach(name arith matmul)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS patterns/${name}.pdll)
    execute_process(COMMAND ${VYRE_PDLL} -x mlir ${includes} ${name}.pdll OUTPUT_VARIABLE text
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/patterns COMMAND_ERROR_IS_FATAL ANY)
    string(APPEND entries "{\"builtin:${name}\", R\"pdl(${text})pdl\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT BuiltinPatterns.inc CONTENT "@entries@" @ONLY)

  vyre_add_compiler_library(VyreEGraphPasses
    SOURCES passes/BlockGraph.cpp passes/Inputs.cpp passes/Interpreter.cpp passes/Linalg.cpp
            passes/OpGraph.cpp passes/Pattern.cpp passes/Remarks.cpp passes/Saturate.cpp
    INCLUDE include LIBRARIES VyreEGraph)
  target_include_directories(VyreEGraphPasses PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endif()
