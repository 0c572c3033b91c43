if(VYRE_BUILD_COMPILER)
  vyre_add_compiler_library(VyreIfdsKernels
    SOURCES kernels/Explode.cpp kernels/IndexCalls.cpp kernels/Records.cpp
            kernels/Search.cpp kernels/Solve.cpp kernels/Stock.cpp
    INCLUDE include LIBRARIES VyreGeneralPrimitives)
endif()

vyre_add_library(VyreIfdsFile
  SOURCES files/LabelledFile.cpp files/NodeFile.cpp files/Problem.cpp files/ProblemFile.cpp
  INCLUDE include PUBLIC VyreIo)

if(VYRE_COMPILE)
  vyre_add_library(VyreIfds SOURCES host/Solver.cpp host/Supergraph.cpp host/Witnesses.cpp
    PUBLIC VyreIfdsFile VyrePrimitivesHost)
  vyre_embed_kernels(VyreIfds ifdsKernels
    "ifds_copy_logs"
    "ifds_explode partial=1"
    "ifds_index_calls validated=1"
    "ifds_search validated=1"
    "ifds_solve validated=1 partial=1")
endif()
