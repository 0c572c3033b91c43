find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# A job is one file here, declared in Job.h and added in Main.cpp.
add_executable(vyre-run Distributed.cpp Flags.cpp Job.cpp Main.cpp ProgramJob.cpp Progress.cpp
  Session.cpp Terminal.cpp graph/Arguments.cpp graph/Files.cpp kernel/KernelJob.cpp
  kernel/Parameters.cpp kernel/Source.cpp kernel/Values.cpp)
# From the folder of vyre-run, in the build and when installed.
set(modules ../lib/vyre)
target_compile_definitions(vyre-run PRIVATE
  VYRE_VERSION="${PROJECT_VERSION}" VYRE_MPI_MODULE="${modules}/VyreRunMpi.so")
target_link_libraries(vyre-run PRIVATE VyreGraphFile VyreIo VyrePtxDevice VyreRuntime CLI11::CLI11
  nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# These jobs need the stock primitives, and so a compiler.
if(VYRE_COMPILE)
  target_sources(vyre-run PRIVATE
    egraph/ExtractJob.cpp egraph/Jobs.cpp egraph/RebuildJob.cpp egraph/SaturateEach.cpp
    egraph/SaturateJob.cpp egraph/SaturateOne.cpp
    graph/BfsJob.cpp graph/ComponentsJob.cpp graph/Jobs.cpp graph/RankJobs.cpp graph/Reports.cpp
    graph/SharedAnalytics.cpp graph/SharedBfsJob.cpp graph/SharedJob.cpp graph/SsspJob.cpp
    graph/TrianglesJob.cpp
    ifds/ExplodeJob.cpp ifds/Jobs.cpp ifds/SolveJob.cpp)
  target_compile_definitions(vyre-run PRIVATE VYRE_HAVE_PRIMITIVES)
  target_link_libraries(vyre-run PRIVATE VyreEGraph VyreGraph VyreIfds)
endif()

# Optional. Tests ask for this target, and find the launcher in the cache.
set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Vyre uses only the C functions of MPI")
find_package(MPI QUIET COMPONENTS CXX GLOBAL)
if(MPI_CXX_FOUND)
  add_library(VyreRunMpi MODULE mpi/Module.cpp)
  target_link_libraries(VyreRunMpi PRIVATE VyreOutput MPI::MPI_CXX)
  set_target_properties(VyreRunMpi PROPERTIES PREFIX "" INSTALL_RPATH_USE_LINK_PATH ON
    BUILD_WITH_INSTALL_RPATH ON LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${modules})
  add_dependencies(vyre-run VyreRunMpi)
  if(VYRE_INSTALL)
    include(GNUInstallDirs)
    cmake_path(APPEND CMAKE_INSTALL_BINDIR ${modules} OUTPUT_VARIABLE folder)
    cmake_path(NORMAL_PATH folder)
    install(TARGETS VyreRunMpi LIBRARY DESTINATION ${folder} COMPONENT Runtime)
  endif()
  # For tests: Open MPI on one machine, as any user and with more ranks than cores. It leaks, and
  # unloads the plugins by whose names a sanitizer could tell its leaks from others. A rank waits
  # only two seconds for mpirun to hear of its MPI_Finalize, which a busy machine may miss.
  set(VYRE_MPI_ENVIRONMENT OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
    OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_btl_tcp_if_include=lo
    OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_orte_allowed_exit_without_sync=1
    ASAN_OPTIONS=detect_leaks=0 CACHE INTERNAL "")
  if(VYRE_BUILD_BENCHMARKS AND VYRE_COMPILE AND MPIEXEC_EXECUTABLE)
    add_subdirectory(${PROJECT_SOURCE_DIR}/bench/ranks bench)
  endif()
else()
  message(STATUS "vyre-run will lack --distributed, since no MPI was found")
endif()
