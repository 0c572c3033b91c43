add_library(VyreSim STATIC
  Access.cpp
  Barriers.cpp
  BitOps.cpp
  BodyParser.cpp
  Causality.cpp
  Checker.cpp
  Clock.cpp
  Collectives.cpp
  CompareOps.cpp
  ControlOps.cpp
  Decoder.cpp
  Device.cpp
  Driver.cpp
  Findings.cpp
  FloatOps.cpp
  IntegerOps.cpp
  Launch.cpp
  Layout.cpp
  Lexer.cpp
  Memory.cpp
  MemoryOps.cpp
  ModuleParser.cpp
  MoveOps.cpp
  Registers.cpp
  SpecialRegisters.cpp
  Spin.cpp
  Warp.cpp)
target_include_directories(VyreSim PRIVATE ..)
target_link_libraries(VyreSim PUBLIC VyreRuntimeHeaders PRIVATE Threads::Threads)
# GCC 12 warns wrongly of a literal added to a temporary string.
target_compile_options(VyreSim PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# The host's arithmetic must follow the rounding mode of each instruction.
set_source_files_properties(FloatOps.cpp PROPERTIES
  COMPILE_OPTIONS "-frounding-math;-ffp-contract=off")

if(VYRE_BUILD_FUZZERS)
  # It compiles the code under test itself, to instrument it.
  get_target_property(sources VyreSim SOURCES)
  add_executable(vyre-ptx-fuzzer ${PROJECT_SOURCE_DIR}/fuzz/PtxFuzzer.cpp ${sources})
  target_include_directories(vyre-ptx-fuzzer PRIVATE . ..)
  target_link_libraries(vyre-ptx-fuzzer PRIVATE VyreRuntimeHeaders)
  target_compile_options(vyre-ptx-fuzzer PRIVATE
    -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_link_options(vyre-ptx-fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
endif()
