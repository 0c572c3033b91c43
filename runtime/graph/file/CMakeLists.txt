find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
find_path(VYRE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(VyreGraphFile STATIC
  ByteStream.cpp
  Cells.cpp
  Coordinates.cpp
  EdgeCollector.cpp
  EdgeList.cpp
  Edges.cpp
  GraphFile.cpp
  GzipCheck.cpp
  LineReader.cpp
  Metis.cpp
  NodeIds.cpp
  Numbers.cpp
  Readers.cpp
  ReadGraph.cpp
  Rows.cpp
  Sources.cpp
  TableChecks.cpp
  TableLayout.cpp
  Text.cpp
  Worker.cpp)
target_include_directories(VyreGraphFile PRIVATE ../..)
target_include_directories(VyreGraphFile SYSTEM PRIVATE ${VYRE_XXHASH_INCLUDE_DIR})
target_link_libraries(VyreGraphFile
  PUBLIC VyreRuntimeHeaders
  PRIVATE LibArchive::LibArchive ZLIB::ZLIB Threads::Threads)

if(VYRE_BUILD_FUZZERS)
  target_compile_options(VyreGraphFile PRIVATE -fsanitize=fuzzer-no-link)
  target_link_options(VyreGraphFile INTERFACE -fsanitize=fuzzer-no-link)
  add_executable(GraphFileFuzzer ${PROJECT_SOURCE_DIR}/fuzz/GraphFileFuzzer.cpp)
  target_link_libraries(GraphFileFuzzer PRIVATE VyreGraphFile)
  target_link_options(GraphFileFuzzer PRIVATE -fsanitize=fuzzer)
endif()
