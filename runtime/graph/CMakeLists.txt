add_subdirectory(file)

if(NOT VYRE_COMPILE)
  return()
endif()

# Compiles a variant of a stock primitive for Embedded.cpp. The variant's name is
# the primitive's, perhaps followed by a dot and more.
function(vyre_embed variant)
  string(REGEX REPLACE "\\..*" "" primitive ${variant})
  string(MAKE_C_IDENTIFIER ${variant} symbol)
  list(TRANSFORM ARGN PREPEND --set=)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/stock/${variant}.vyre)
  vyre_add_artifact(${file} OPTIONS --primitive ${primitive} ${ARGN})
  set(artifacts ${artifacts} ${file} PARENT_SCOPE)
  set(entries "${entries}VYRE_EMBED(${symbol}, \"${variant}\", \"${file}\")\n" PARENT_SCOPE)
endfunction()

vyre_embed(bfs_batch.kinds validated=1 strategy=argument)
vyre_embed(bfs_batch validated=1 strategy=argument kinds=0)
vyre_embed(reach_batch validated=1 strategy=argument pull=1)
vyre_embed(bfs.kinds validated=1)
vyre_embed(bfs.parents validated=1 likely=1 kinds=0)
vyre_embed(bfs validated=1 likely=1 kinds=0 parents=0)
vyre_embed(reach validated=1 pull=1 likely=1)
vyre_embed(likely_parents validated=1)
vyre_embed(transpose validated=1)
foreach(schedule balanced thread team)
  vyre_embed(queue_expand.${schedule} validated=1 schedule=${schedule})
endforeach()
foreach(operation union intersection difference symmetric_difference)
  vyre_embed(bitset_combine.${operation} operation=${operation})
endforeach()
vyre_embed(bitset_to_queue partial=1)
foreach(primitive bitset_complement bitset_count nonempty_rows queue_to_bitset scan)
  vyre_embed(${primitive})
endforeach()
include(../ifds/Variants.cmake)
include(../egraph/Variants.cmake)

file(CONFIGURE OUTPUT Embedded.inc CONTENT "${entries}" @ONLY)
set_source_files_properties(Embedded.cpp PROPERTIES OBJECT_DEPENDS "${artifacts}")

add_library(VyreGraph
  DeviceGraph.cpp
  Embedded.cpp
  Primitives.cpp
  Search.cpp
  Stock.cpp
  Validate.cpp
  ${artifacts})
target_include_directories(VyreGraph PRIVATE .. ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(VyreGraph PUBLIC VyreRuntime)
