if(VYRE_BUILD_COMPILER)
  vyre_add_compiler_library(VyreGraphKernels
    SOURCES kernels/AnalyticsStock.cpp kernels/Batch.cpp kernels/Betweenness.cpp
            kernels/Components.cpp kernels/Distances.cpp kernels/Exchange.cpp kernels/Frontier.cpp
            kernels/Graph.cpp kernels/PartitionStock.cpp
            kernels/PageRank.cpp kernels/SharedTraversal.cpp kernels/Stock.cpp
            kernels/Traversal.cpp kernels/Triangles.cpp
    INCLUDE include LIBRARIES VyreGeneralPrimitives)
endif()

vyre_add_library(VyreGraphFile
  SOURCES files/Coordinates.cpp files/EdgeChecks.cpp files/EdgeCollector.cpp files/EdgeList.cpp
          files/Edges.cpp files/GraphFile.cpp files/IdSurvey.cpp files/Metis.cpp files/NodeIds.cpp
          files/ReadGraph.cpp files/Readers.cpp files/Sources.cpp files/WeightColumn.cpp
          files/Weights.cpp files/ranks/HeldEdges.cpp files/ranks/Numbering.cpp
          files/ranks/Pieces.cpp files/ranks/ShardChecks.cpp files/ranks/SharedGraphFile.cpp
          files/ranks/SpreadIds.cpp
  INCLUDE include PUBLIC VyreIo)

if(VYRE_COMPILE)
  vyre_add_library(VyreGraph
    SOURCES host/Analytics.cpp host/DeviceGraph.cpp host/Exchange.cpp host/JoinSets.cpp
            host/PartitionedAnalytics.cpp host/PartitionedSearch.cpp host/Partitioning.cpp
            host/Search.cpp
    INCLUDE include PUBLIC VyrePrimitivesHost PRIVATE VyreIo)
  vyre_embed_kernels(VyreGraph graphKernels
    "betweenness validated=1"
    "bfs validated=1 likely=1 kinds=0 parents=0"
    "bfs.kinds validated=1"
    "bfs.parents validated=1 likely=1 kinds=0"
    "bfs_batch validated=1 strategy=argument kinds=0"
    "bfs_batch.kinds validated=1 strategy=argument"
    "components validated=1"
    "exchange_gather.bits type=bits"
    "exchange_gather.f32 type=f32"
    "exchange_gather.f64 type=f64"
    "exchange_gather.i32 type=i32"
    "exchange_gather.i64 type=i64"
    "exchange_merge.bits type=bits"
    "exchange_merge.f64 type=f64"
    "exchange_merge.i32 type=i32"
    "exchange_merge.i64 type=i64"
    "exchange_merge.members type=members"
    "exchange_pack.f64 type=f64"
    "exchange_pack.i32 type=i32"
    "exchange_pack.i64 type=i64"
    "exchange_pack.members type=members"
    "likely_parents validated=1"
    "nonempty_rows"
    "pagerank.f32 validated=1 shares=f32"
    "pagerank.f64 validated=1 shares=f64"
    "partition_bfs validated=1 kinds=0"
    "partition_bfs.kinds validated=1"
    "partition_components validated=1"
    "partition_pagerank.f32 validated=1 shares=f32"
    "partition_pagerank.f64 validated=1 shares=f64"
    "queue_expand.balanced validated=1 schedule=balanced"
    "queue_expand.team validated=1 schedule=team"
    "queue_expand.thread validated=1 schedule=thread"
    "reach validated=1 pull=1 likely=1"
    "reach_batch validated=1 strategy=argument pull=1"
    "sssp.f64 validated=1 partial=1 type=f64"
    "sssp.u32 validated=1 partial=1 type=u32"
    "sssp.u64 validated=1 partial=1 type=u64"
    "sssp.wide validated=1 partial=1 type=wide"
    "strong_components validated=1"
    "transpose validated=1"
    "triangles validated=1")
endif()
