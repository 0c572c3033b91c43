vyre_add_compiler_library(VyreConversion
  SOURCES ConvertToCpu.cpp ConvertToNVVM.cpp EmitBinaries.cpp FlattenControlFlow.cpp
          KernelLowering.cpp SplitLaunches.cpp StripCompileTimes.cpp
  LIBRARIES VyreAnalysis VyreBuilder)
