if(VYRE_BUILD_COMPILER)
  vyre_add_compiler_library(VyreGraphKernels
    SOURCES kernels/Batch.cpp kernels/Frontier.cpp kernels/Graph.cpp kernels/SharedTraversal.cpp
            kernels/Stock.cpp kernels/Traversal.cpp
    INCLUDE include LIBRARIES VyreGeneralPrimitives)
endif()

vyre_add_library(VyreGraphFile
  SOURCES files/Coordinates.cpp files/EdgeChecks.cpp files/EdgeCollector.cpp files/EdgeList.cpp
          files/Edges.cpp files/GraphFile.cpp files/Metis.cpp files/NodeIds.cpp files/ReadGraph.cpp
          files/Readers.cpp files/Sources.cpp files/WeightColumn.cpp files/Weights.cpp
  INCLUDE include PUBLIC VyreIo)

if(VYRE_COMPILE)
  vyre_add_library(VyreGraph SOURCES host/DeviceGraph.cpp host/Search.cpp
    INCLUDE include PUBLIC VyrePrimitivesHost PRIVATE VyreIo)
  vyre_embed_kernels(VyreGraph graphKernels
    "bfs validated=1 likely=1 kinds=0 parents=0"
    "bfs.kinds validated=1"
    "bfs.parents validated=1 likely=1 kinds=0"
    "bfs_batch validated=1 strategy=argument kinds=0"
    "bfs_batch.kinds validated=1 strategy=argument"
    "likely_parents validated=1"
    "nonempty_rows"
    "queue_expand.balanced validated=1 schedule=balanced"
    "queue_expand.team validated=1 schedule=team"
    "queue_expand.thread validated=1 schedule=thread"
    "reach validated=1 pull=1 likely=1"
    "reach_batch validated=1 strategy=argument pull=1"
    "transpose validated=1")
endif()
