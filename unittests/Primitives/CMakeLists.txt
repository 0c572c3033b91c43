find_package(nlohmann_json 3.11 REQUIRED)

# The variants that VyreGraph does not embed. The tests look for them beside
# their executable, so that both can be carried to another machine.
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

set(names ${PROJECT_BINARY_DIR}/unittests/artifacts/stock-programs.txt)
add_custom_command(OUTPUT ${names}
  COMMAND ${VYRE_COMPILE} --list-primitives > ${names}
  DEPENDS ${VYRE_COMPILE}
  VERBATIM)

vyre_add_unittest(PrimitivesTests
  SOURCES
    BfsTest.cpp
    Checks.cpp
    GraphTest.cpp
    Graphs.cpp
    HostileTest.cpp
    QueueExpandTest.cpp
    ReachTest.cpp
    Reference.cpp
    SetsTest.cpp
    SmokeTest.cpp
    Targets.cpp
    ToolTest.cpp
    VariantsTest.cpp
    ${artifacts}
    ${names}
  LIBRARIES VyreEGraph VyreIfds nlohmann_json::nlohmann_json)
# The smoke tests read the list of the embedded variants.
target_include_directories(PrimitivesTests PRIVATE
  ${PROJECT_SOURCE_DIR}/runtime $<TARGET_PROPERTY:VyreGraph,BINARY_DIR>)
add_dependencies(PrimitivesTests vyre-run)
