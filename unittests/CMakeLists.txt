find_package(GTest REQUIRED)
include(GoogleTest)

# Real inputs are not part of the project; tests that need them skip without.
set(VYRE_TEST_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH
    "The test data, unless the environment variable of this name is set")

# The tests are many, and the time is in what they call.
add_compile_options(-O1)

add_library(VyreTestMain STATIC Support/Main.cpp)
target_link_libraries(VyreTestMain PUBLIC GTest::gmock)

# vyre_add_unittest(NAME SOURCES file... [LIBRARIES target...])
function(vyre_add_unittest name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unittests)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/unittests)
  target_compile_definitions(${name} PRIVATE VYRE_TEST_DATA="${VYRE_TEST_DATA}")
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} VyreTestMain)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

add_subdirectory(Runtime)
add_subdirectory(Io)
add_subdirectory(Simulator)
add_subdirectory(Libraries)
add_subdirectory(Ranks)
if(VYRE_COMPILE)
  add_subdirectory(CAPI)
  add_subdirectory(Docs)
  add_subdirectory(Execution)
endif()
if(VYRE_BUILD_COMPILER)
  add_subdirectory(Builder)
  add_subdirectory(Semantics)
  add_subdirectory(RandomPrograms)
endif()
