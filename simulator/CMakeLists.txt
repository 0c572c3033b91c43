vyre_add_library(VyreSim
  SOURCES Access.cpp Barriers.cpp Device.cpp Driver.cpp Launch.cpp Memory.cpp Spin.cpp Streams.cpp
          Warp.cpp
          check/Causality.cpp check/Checker.cpp check/Clock.cpp check/Findings.cpp
          instructions/BitOps.cpp instructions/Collectives.cpp instructions/CompareOps.cpp
          instructions/ControlOps.cpp instructions/FloatOps.cpp instructions/Floats.cpp
          instructions/IntegerOps.cpp instructions/MemoryOps.cpp instructions/MoveOps.cpp
          instructions/SpecialRegisters.cpp instructions/SystemCalls.cpp
          parse/BodyParser.cpp parse/Decoder.cpp parse/Entries.cpp parse/Layout.cpp parse/Lexer.cpp
          parse/ModuleParser.cpp parse/Registers.cpp
  INCLUDE include PUBLIC VyreRuntimeHeaders PRIVATE Threads::Threads)
# GCC 12 warns wrongly of a literal added to a temporary string.
target_compile_options(VyreSim PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# The host's arithmetic must follow the rounding mode of each instruction.
set_source_files_properties(instructions/FloatOps.cpp PROPERTIES
  COMPILE_OPTIONS "-frounding-math;-ffp-contract=off")

# The launcher, with the simulator as one more device. The launcher's reference to that is weak,
# and so would not take it from the archive.
vyre_add_library(VyreRuntime
  SOURCES device/Findings.cpp device/ItemOrder.cpp device/RaceFinder.cpp device/SerialCheck.cpp
          device/SimDevice.cpp
  PUBLIC VyreLauncher VyreOutput VyreSim)
target_link_options(VyreRuntime INTERFACE LINKER:--undefined=vyreSimEntry)
target_link_libraries(VyreRuntimeC PRIVATE VyreRuntime)
