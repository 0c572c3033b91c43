vyre_add_compiler_library(VyreDialect
  SOURCES HostOps.cpp MemoryOps.cpp Names.cpp ProgramOps.cpp Queries.cpp Ranges.cpp Target.cpp
          VyreDialect.cpp WorkOps.cpp)
