find_package(nlohmann_json 3.11 REQUIRED)

# What needs no device: snapshots, plans, rules and files.
add_library(VyreEGraphHost STATIC
  BucketPlan.cpp
  ClassSet.cpp
  Extraction.cpp
  HostEGraph.cpp
  OpCosts.cpp
  Pairs.cpp
  ReadEGraph.cpp
  Rules.cpp
  Snapshot.cpp
  WriteEGraph.cpp)
target_include_directories(VyreEGraphHost PRIVATE ..)
target_include_directories(VyreEGraphHost SYSTEM PRIVATE ${VYRE_XXHASH_INCLUDE_DIR})
target_link_libraries(VyreEGraphHost
  PUBLIC VyreArtifact
  PRIVATE VyreGraphFile VyreJson $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

if(VYRE_BUILD_FUZZERS)
  target_compile_options(VyreEGraphHost PRIVATE -fsanitize=fuzzer-no-link)
  foreach(fuzzer EGraphFileFuzzer RulesFuzzer)
    add_executable(${fuzzer} ${PROJECT_SOURCE_DIR}/fuzz/${fuzzer}.cpp)
    target_link_libraries(${fuzzer} PRIVATE VyreEGraphHost)
    target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()

if(NOT VYRE_COMPILE)
  return()
endif()

add_library(VyreEGraph
  BinaryForm.cpp
  DeviceEGraph.cpp
  Equivalences.cpp
  RuleProgram.cpp
  Saturation.cpp)
target_include_directories(VyreEGraph PRIVATE ..)
target_link_libraries(VyreEGraph PUBLIC VyreEGraphHost VyreGraph PRIVATE VyreGraphFile)
