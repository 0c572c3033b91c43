# The benchmark reads its programs with this too.
vyre_add_compiler_library(VyreTaintTool SOURCES Input.cpp Reports.cpp
  LIBRARIES VyreIfdsPasses VyrePipelines)
target_compile_definitions(VyreTaintTool PUBLIC VYRE_VERSION="${PROJECT_VERSION}")
if(NOT VYRE_LINK_MLIR_DYLIB)
  target_link_libraries(VyreTaintTool PRIVATE
    MLIRLLVMIRToLLVMTranslation MLIRRegisterAllDialects MLIRTargetLLVMIRImport)
endif()

add_executable(vyre-taint Main.cpp)
target_link_libraries(vyre-taint PRIVATE VyreOutput VyreTaintTool)
