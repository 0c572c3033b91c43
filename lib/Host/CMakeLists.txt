vyre_add_compiler_library(VyreHost
  SOURCES BuildPrimitives.cpp ConstantArrays.cpp EmbedPrograms.cpp ExpandHostOps.cpp Offload.cpp
          Outline.cpp Registration.cpp Residency.cpp
  LIBRARIES VyrePipelines)

vyre_add_compiler_library(VyreJit SOURCES Jit.cpp LIBRARIES VyreHost VyreRuntime)
