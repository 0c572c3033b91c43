find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED)

# Apart from the readers, since it needs none of their packages.
vyre_add_library(VyreOutput SOURCES OutputFile.cpp INCLUDE include
  PUBLIC VyreRuntimeHeaders PRIVATE Threads::Threads)

vyre_add_library(VyreIo
  SOURCES Array.cpp ByteStream.cpp Cells.cpp Csr.cpp FilePieces.cpp JsonKeys.cpp JsonReader.cpp
          LineReader.cpp Npy.cpp Numbers.cpp Ranks.cpp Subprocess.cpp Table.cpp TableHeading.cpp
          Text.cpp Tsv.cpp Worker.cpp
  PUBLIC VyreOutput
  PRIVATE LibArchive::LibArchive ZLIB::ZLIB Threads::Threads simdjson::simdjson
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
