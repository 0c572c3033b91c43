set(names ${PROJECT_BINARY_DIR}/unittests/artifacts/stock-programs.txt)
add_custom_command(OUTPUT ${names}
  COMMAND ${VYRE_COMPILE} --list-primitives > ${names}
  DEPENDS ${VYRE_COMPILE}
  VERBATIM)

vyre_add_unittest(SmokeTests
  SOURCES
    ../Primitives/Checks.cpp
    ../Primitives/Graphs.cpp
    ../Primitives/Reference.cpp
    ../Primitives/Targets.cpp
    SmokeTest.cpp
    ${names}
  LIBRARIES VyreEGraph VyreIfds)
# For the list of the embedded variants.
target_include_directories(SmokeTests PRIVATE
  ${PROJECT_SOURCE_DIR}/runtime $<TARGET_PROPERTY:VyreGraph,BINARY_DIR>)
