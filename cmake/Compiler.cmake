# Finds MLIR and adds the compiler.

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "Vyre needs MLIR 22, but ${MLIR_DIR} is ${LLVM_PACKAGE_VERSION}; "
                      "set MLIR_DIR, or -DVYRE_BUILD_COMPILER=OFF for the runtime alone")
endif()
list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)

add_library(VyreCompilerHeaders INTERFACE)
target_include_directories(VyreCompilerHeaders INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
# Generated code is not ours to warn about.
target_include_directories(VyreCompilerHeaders SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include;${MLIR_INCLUDE_DIRS};${LLVM_INCLUDE_DIRS}>")
target_compile_options(VyreCompilerHeaders INTERFACE $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>>)
target_link_libraries(VyreCompilerHeaders INTERFACE VyreRuntimeHeaders)

# A process must hold one copy of MLIR, so this must match whoever embeds Vyre.
include(CMakeDependentOption)
cmake_dependent_option(VYRE_LINK_MLIR_DYLIB "Link the shared MLIR, not its archives"
  ON "TARGET MLIR" OFF)
if(VYRE_LINK_MLIR_DYLIB)
  target_link_libraries(VyreCompilerHeaders INTERFACE MLIR LLVM)
else()
  set(llvm LLVM)
  if(NOT LLVM_LINK_LLVM_DYLIB)
    llvm_map_components_to_libnames(llvm bitreader linker nativecodegen NVPTX object passes)
  endif()
  target_link_libraries(VyreCompilerHeaders INTERFACE
    MLIRAffineToStandard MLIRAffineTransforms MLIRComplexToLLVM MLIRComplexToStandard MLIRMathToFuncs
    MLIRMathToLibm MLIRSCFTransforms MLIRVectorToLLVMPass MLIRVectorToSCF
    MLIRControlFlowToSCF MLIRArithToLLVM MLIRArithTransforms MLIRBuiltinToLLVMIRTranslation
    MLIRControlFlowToLLVM MLIRFuncInlinerExtension MLIRFuncToLLVM
    MLIRGPUToLLVMIRTranslation MLIRGPUTransforms MLIRIndexToLLVM MLIRLLVMIRTransforms
    MLIRLLVMToLLVMIRTranslation MLIRMathToLLVM MLIRMemRefToLLVM MLIRMemRefTransforms
    MLIRNVVMTarget MLIRNVVMToLLVMIRTranslation MLIROptLib MLIRReconcileUnrealizedCasts
    MLIRLinalgDialect MLIRMathTransforms MLIRPDLDialect MLIRVectorTransforms
    MLIRSCFToControlFlow MLIRUBToLLVM MLIRVectorDialect ${llvm})
endif()

# vyre_add_compiler_library(NAME SOURCES file... [INCLUDE folder] [LIBRARIES target...])
function(vyre_add_compiler_library name)
  cmake_parse_arguments(ARG "" "" "LIBRARIES" ${ARGN})
  vyre_add_library(${name} ${ARG_UNPARSED_ARGUMENTS} PUBLIC VyreCompilerHeaders ${ARG_LIBRARIES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  add_dependencies(${name} VyreDialectIncGen VyreTransformsIncGen VyreConversionIncGen
                   VyreHostIncGen)
endfunction()

add_subdirectory(include/Vyre)
add_subdirectory(lib)
add_subdirectory(docs)
