find_program(VYRE_LINKER ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED
             DOC "Links the CPU code of artifacts")

vyre_add_compiler_library(VyreConversion
  SOURCES
    VyreToLLVM/FlattenControlFlow.cpp VyreToLLVM/Halves.cpp VyreToLLVM/KernelLowering.cpp
    VyreToLLVM/LibraryCalls.cpp
    VyreToLLVM/KernelTypeConverter.cpp VyreToLLVM/MemoryPatterns.cpp VyreToLLVM/UpstreamPatterns.cpp
    VyreToCpu/ConvertToCpu.cpp
    VyreToNVVM/AssemblyPatterns.cpp VyreToNVVM/Chips.cpp VyreToNVVM/ConvertToNVVM.cpp
    VyreToNVVM/SplitLaunches.cpp
    LLVMToBinary/EmitBinaries.cpp LLVMToBinary/Filter.cpp LLVMToBinary/Generate.cpp
    LLVMToBinary/Libdevice.cpp LLVMToBinary/NativeCode.cpp
    LLVMToBinary/Ptx.cpp LLVMToBinary/StripCompileTimes.cpp
    HostToLLVM/Extent.cpp HostToLLVM/RuntimeCalls.cpp
    LoopsToVyre/BufferTypes.cpp LoopsToVyre/Captures.cpp LoopsToVyre/Indexes.cpp
    LoopsToVyre/MapLoops.cpp LoopsToVyre/MemRefPatterns.cpp LoopsToVyre/Prepare.cpp
    LoopsToVyre/SparseLoops.cpp LoopsToVyre/Sums.cpp LoopsToVyre/VectorAccesses.cpp
  LIBRARIES VyreArtifact VyreTransforms)
target_compile_definitions(VyreConversion PRIVATE VYRE_LINKER="${VYRE_LINKER}")
