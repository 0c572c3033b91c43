find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# Apart from the tool, so that tests can link it.
add_library(VyreRunArrays STATIC Array.cpp Npy.cpp)
target_include_directories(VyreRunArrays PUBLIC .)
target_link_libraries(VyreRunArrays PUBLIC VyreRuntime)

# A job is one file here, declared in Job.h and added in Main.cpp.
add_executable(vyre-run
  Flags.cpp
  Job.cpp
  Main.cpp
  ProgramJob.cpp
  Session.cpp
  Terminal.cpp)
target_include_directories(vyre-run PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_compile_definitions(vyre-run PRIVATE VYRE_VERSION="${PROJECT_VERSION}")
target_link_libraries(vyre-run PRIVATE
  VyreRunArrays
  CLI11::CLI11
  nlohmann_json::nlohmann_json)

# These jobs need the stock primitives, and so a compiler.
if(VYRE_COMPILE)
  target_sources(vyre-run PRIVATE BfsJob.cpp Progress.cpp Tsv.cpp)
  set_source_files_properties(Main.cpp PROPERTIES COMPILE_DEFINITIONS VYRE_HAVE_PRIMITIVES)
  target_link_libraries(vyre-run PRIVATE VyreGraph VyreGraphFile)
  add_subdirectory(ifds)
  add_subdirectory(egraph)
endif()

if(VYRE_BUILD_FUZZERS)
  # It compiles the code under test itself, to instrument it.
  add_executable(NpyFuzzer ${PROJECT_SOURCE_DIR}/fuzz/NpyFuzzer.cpp Array.cpp Npy.cpp)
  target_include_directories(NpyFuzzer PRIVATE .)
  target_link_libraries(NpyFuzzer PRIVATE VyreRuntime)
  target_compile_options(NpyFuzzer PRIVATE
    -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_link_options(NpyFuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
endif()
