find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# A job is one file here, declared in Job.h and added in Main.cpp.
add_executable(vyre-run Flags.cpp Job.cpp Main.cpp ProgramJob.cpp Progress.cpp Session.cpp
  Terminal.cpp graph/Arguments.cpp graph/Files.cpp kernel/KernelJob.cpp kernel/Parameters.cpp
  kernel/Source.cpp kernel/Values.cpp)
target_compile_definitions(vyre-run PRIVATE VYRE_VERSION="${PROJECT_VERSION}")
target_link_libraries(vyre-run PRIVATE VyreGraphFile VyreIo VyrePtxDevice VyreRuntime CLI11::CLI11
  nlohmann_json::nlohmann_json)

# These jobs need the stock primitives, and so a compiler.
if(VYRE_COMPILE)
  target_sources(vyre-run PRIVATE
    egraph/ExtractJob.cpp egraph/Jobs.cpp egraph/RebuildJob.cpp egraph/SaturateEach.cpp
    egraph/SaturateJob.cpp egraph/SaturateOne.cpp
    graph/BfsJob.cpp graph/ComponentsJob.cpp graph/Jobs.cpp graph/RankJobs.cpp graph/SsspJob.cpp
    graph/TrianglesJob.cpp
    ifds/ExplodeJob.cpp ifds/Jobs.cpp ifds/SolveJob.cpp)
  target_compile_definitions(vyre-run PRIVATE VYRE_HAVE_PRIMITIVES)
  target_link_libraries(vyre-run PRIVATE VyreEGraph VyreGraph VyreIfds)
endif()
