# The general primitives, compiled, and the handle that all libraries load their kernels through.
if(NOT VYRE_COMPILE)
  return()
endif()

vyre_add_library(VyrePrimitivesHost SOURCES Kernels.cpp Primitives.cpp
  INCLUDE include PUBLIC VyreRuntime)
vyre_embed_kernels(VyrePrimitivesHost generalKernels
  "bitset_combine.difference operation=difference"
  "bitset_combine.intersection operation=intersection"
  "bitset_combine.symmetric_difference operation=symmetric_difference"
  "bitset_combine.union operation=union"
  "bitset_complement"
  "bitset_count"
  "bitset_to_queue partial=1"
  "queue_to_bitset"
  "scan"
  "sort")
