find_package(nlohmann_json 3.11 REQUIRED)
find_path(VYRE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# The file format alone, which the compiler links too.
add_library(VyreArtifact Artifact.cpp Manifest.cpp OutputFile.cpp Verify.cpp)
target_include_directories(VyreArtifact PRIVATE ..)
target_include_directories(VyreArtifact SYSTEM PRIVATE ${VYRE_XXHASH_INCLUDE_DIR})
target_link_libraries(VyreArtifact
  PUBLIC VyreRuntimeHeaders
  PRIVATE Threads::Threads $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# cuda/ and cpu/ add their devices to this, and check/ the checker of items.
add_library(VyreRuntime
  Binding.cpp Buffer.cpp CommandQueue.cpp Device.cpp Evaluator.cpp Module.cpp
  Report.cpp ScratchMemory.cpp Shape.cpp Work.cpp)
target_include_directories(VyreRuntime PRIVATE ..)
target_link_libraries(VyreRuntime
  PUBLIC VyreArtifact
  PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

if(VYRE_BUILD_FUZZERS)
  # It compiles the code under test itself, to instrument it.
  add_executable(ArtifactFuzzer ${PROJECT_SOURCE_DIR}/fuzz/ArtifactFuzzer.cpp
    Artifact.cpp Evaluator.cpp Manifest.cpp Verify.cpp)
  target_include_directories(ArtifactFuzzer PRIVATE ..)
  target_include_directories(ArtifactFuzzer SYSTEM PRIVATE ${VYRE_XXHASH_INCLUDE_DIR})
  target_link_libraries(ArtifactFuzzer PRIVATE
    VyreRuntimeHeaders nlohmann_json::nlohmann_json)
  target_compile_options(ArtifactFuzzer PRIVATE
    -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_link_options(ArtifactFuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
endif()
