vyre_add_compiler_library(VyrePipelines
  SOURCES Compile.cpp Describe.cpp Input.cpp Pipelines.cpp Registration.cpp
  LIBRARIES VyreConversion)
