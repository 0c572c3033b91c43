add_executable(vyre-opt Main.cpp)
target_compile_definitions(vyre-opt PRIVATE VYRE_VERSION="${PROJECT_VERSION}")
target_link_libraries(vyre-opt PRIVATE VyreEGraphPasses VyreHost VyreIfdsPasses VyreOutput)
if(NOT VYRE_LINK_MLIR_DYLIB)
  target_link_libraries(vyre-opt PRIVATE
    MLIRRegisterAllDialects MLIRRegisterAllExtensions MLIRRegisterAllPasses)
endif()
