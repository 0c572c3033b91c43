target_sources(GraphFileTests PRIVATE RanksTest.cpp SharedFileTest.cpp)
if(NOT VYRE_COMPILE)
  return()
endif()
target_sources(LibrariesTests PRIVATE Checks.cpp PartitionTest.cpp)

if(TARGET VyreRunMpi AND MPIEXEC_EXECUTABLE)
  add_executable(MpiTest ManualTest.cpp MpiTest.cpp)
  set_target_properties(MpiTest PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(MpiTest PRIVATE ..)
  target_compile_definitions(MpiTest PRIVATE VYRE_TEST_DATA="${VYRE_TEST_DATA}")
  target_link_libraries(MpiTest PRIVATE VyreGraph VyreGraphFile MPI::MPI_CXX GTest::gmock)
  foreach(ranks 1 5)
    add_test(NAME Mpi.${ranks} COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:MpiTest>)
    # An mpirun that ends removes the folder of sessions, which one that starts may just have made.
    set_tests_properties(Mpi.${ranks} PROPERTIES TIMEOUT 300 ENVIRONMENT
      "${VYRE_MPI_ENVIRONMENT};OMPI_MCA_orte_tmpdir_base=${CMAKE_CURRENT_BINARY_DIR}/mpi${ranks}")
  endforeach()
endif()
