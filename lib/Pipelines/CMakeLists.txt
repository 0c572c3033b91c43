find_program(VYRE_LINKER ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED
             DOC "Links the CPU code of artifacts")

vyre_add_compiler_library(VyrePipelines
  SOURCES Compile.cpp Describe.cpp Filter.cpp Input.cpp NativeCode.cpp
          Pipelines.cpp Registration.cpp
  LIBRARIES VyreArtifact VyreConversion VyreTransforms)
set_property(SOURCE NativeCode.cpp PROPERTY COMPILE_DEFINITIONS VYRE_LINKER="${VYRE_LINKER}")
