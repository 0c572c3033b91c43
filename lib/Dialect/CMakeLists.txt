vyre_add_compiler_library(VyreDialect
  SOURCES CompositeOps.cpp HostOps.cpp MemoryOps.cpp Names.cpp ParallelOps.cpp ProgramOps.cpp
          Queries.cpp Ranges.cpp Target.cpp VyreDialect.cpp WorkOps.cpp)
