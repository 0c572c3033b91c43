add_executable(vyre-taint Main.cpp Translate.cpp)
target_compile_definitions(vyre-taint PRIVATE VYRE_VERSION="${PROJECT_VERSION}")
target_link_libraries(vyre-taint PRIVATE VyreOutput VyreCompilerHeaders
  $<$<NOT:$<BOOL:${VYRE_LINK_MLIR_DYLIB}>>:MLIRTargetLLVMIRImport$<SEMICOLON>MLIRLLVMIRToLLVMTranslation>)
if(VYRE_INSTALL)
  set_target_properties(vyre-taint PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS vyre-taint COMPONENT Compiler)
endif()
