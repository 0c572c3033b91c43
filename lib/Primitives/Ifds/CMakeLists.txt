target_sources(VyrePrimitives PRIVATE
  Explode.cpp Groups.cpp HashSet.cpp IndexCalls.cpp Records.cpp Solve.cpp Stock.cpp)
