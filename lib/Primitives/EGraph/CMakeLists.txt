target_sources(VyrePrimitives PRIVATE
  Closure.cpp Columns.cpp Extract.cpp ExtractInOrder.cpp Iteration.cpp Matching.cpp
  PackedRows.cpp Pricing.cpp Rebuild.cpp Stock.cpp Support.cpp UnionFind.cpp)
