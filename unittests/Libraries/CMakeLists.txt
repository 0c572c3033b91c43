find_package(LibArchive REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

vyre_add_unittest(GraphFileTests
  SOURCES Graph/Files/DeclaredFormatsTest.cpp Graph/Files/EdgeListTest.cpp Graph/Files/Fixture.cpp
          Graph/Files/InputTest.cpp Graph/Files/RealGraphsTest.cpp Graph/Files/RoundTripTest.cpp
          Graph/Files/WeightsTest.cpp
  LIBRARIES VyreGraphFile LibArchive::LibArchive)
# The fuzzer's first corpus and its regression cases; "bad-*" must be refused.
target_compile_definitions(GraphFileTests PRIVATE
  VYRE_GRAPH_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/Graph/Files/seeds")
if(NOT VYRE_COMPILE)
  return()
endif()

# The variants that no library embeds. The tests look for them beside their
# executable, so that both can be carried to another machine.
function(vyre_add_variant name primitive)
  set(file ${PROJECT_BINARY_DIR}/unittests/artifacts/${name}.vyre)
  vyre_add_artifact(${file} OPTIONS --primitive ${primitive} ${ARGN})
  set(artifacts ${artifacts} ${file} PARENT_SCOPE)
endfunction()

foreach(primitive bfs likely_parents reach transpose)
  vyre_add_variant(${primitive} ${primitive})
endforeach()
foreach(primitive bfs_batch reach_batch)
  vyre_add_variant(${primitive} ${primitive} --set=strategy=argument --check-all-bounds)
endforeach()
foreach(schedule balanced thread team)
  vyre_add_variant(queue_expand_${schedule} queue_expand --set=schedule=${schedule})
endforeach()
vyre_add_variant(bfs_split bfs --grid-barrier=split)
vyre_add_variant(bfs_unoptimized bfs --disable=all --check-all-bounds)

set(constants --set=node_count=130 --set=allow_mask=5)
vyre_add_variant(bfs_fixed bfs ${constants} --set=max_steps=2 --set=parents=0)
vyre_add_variant(reach_batch_fixed reach_batch ${constants} --set=max_steps=2
  --set=queries=3 --set=strategy=shared)
vyre_add_variant(queue_expand_fixed queue_expand ${constants} --set=schedule=team
  --set=active_capacity=4 --set=next_capacity=16)
vyre_add_variant(ifds_explode_plain ifds_explode --set=flow=0 --set=calls=0 --set=partial=1)
vyre_add_variant(ifds_solve_split ifds_solve --grid-barrier=split --set=partial=1)
vyre_add_variant(egraph_match egraph_match)

set(names ${PROJECT_BINARY_DIR}/unittests/artifacts/stock-programs.txt)
add_custom_command(OUTPUT ${names}
  COMMAND ${VYRE_COMPILE} --list-primitives > ${names}
  DEPENDS ${VYRE_COMPILE}
  VERBATIM)

# One program, since each would carry the kernels into the GPU bundle again.
vyre_add_unittest(LibrariesTests
  SOURCES Graphs.cpp Reference.cpp SmokeTest.cpp Targets.cpp EGraph/CallbackTest.cpp
          EGraph/ConstantTest.cpp EGraph/DagTest.cpp EGraph/ExplanationTest.cpp
          EGraph/ExtractTest.cpp EGraph/LanguageTest.cpp
          EGraph/FileTest.cpp EGraph/Fixture.cpp EGraph/HostTest.cpp EGraph/PlanTest.cpp
          EGraph/RebuildTest.cpp EGraph/RulesTest.cpp EGraph/SaturationTest.cpp
          Graph/AnalyticsTest.cpp Graph/BfsTest.cpp Graph/Cases.cpp Graph/Checks.cpp
          Graph/GraphTest.cpp Graph/HostileTest.cpp Graph/QueueExpandTest.cpp Graph/ReachTest.cpp
          Graph/SerialAnalytics.cpp Graph/ToolTest.cpp Graph/VariantsTest.cpp Ifds/ExplodeTest.cpp
          Ifds/FilesTest.cpp Ifds/Problems.cpp Ifds/RealDataTest.cpp Ifds/Reference.cpp
          Ifds/PointsToTest.cpp Ifds/SolveTest.cpp
          ../Primitives/SetsTest.cpp ${artifacts} ${names}
  LIBRARIES VyreEGraph VyreGraph VyreGraphFile VyreIfds nlohmann_json::nlohmann_json)
add_dependencies(LibrariesTests vyre-run)

# Apart from LibrariesTests, which must run where igraph is absent.
find_path(VYRE_IGRAPH_INCLUDE_DIR igraph.h PATH_SUFFIXES igraph)
find_library(VYRE_IGRAPH_LIBRARY igraph)
if(VYRE_IGRAPH_INCLUDE_DIR AND VYRE_IGRAPH_LIBRARY)
  vyre_add_unittest(IgraphTests
    SOURCES Graphs.cpp Reference.cpp Graph/Cases.cpp Graph/IgraphTest.cpp
    LIBRARIES VyreGraph ${VYRE_IGRAPH_LIBRARY})
  target_include_directories(IgraphTests SYSTEM PRIVATE ${VYRE_IGRAPH_INCLUDE_DIR})
else()
  message(STATUS "The graph suite will not be compared with igraph, which was not found")
endif()
