vyre_add_compiler_library(VyreGeneralPrimitives
  SOURCES Csr.cpp HashSet.cpp Sets.cpp Stock.cpp StockBuilder.cpp StrongComponents.cpp UnionFind.cpp
  LIBRARIES VyreBuilder)
