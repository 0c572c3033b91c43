vyre_add_unittest(CompilerTests
  SOURCES BuilderTest.cpp CompositionTest.cpp ManualTest.cpp
          ../Conversion/ForeignOpsTest.cpp ../Passes/DataflowTest.cpp ../Passes/SaturateTest.cpp
          ../Primitives/HashSetTest.cpp
  LIBRARIES VyreEGraphPasses VyreIfdsPasses VyrePipelines VyrePrimitives VyreRuntime)

# ManualTest.cpp compiles the C++ of the manual itself.
set(page ${PROJECT_SOURCE_DIR}/docs/guides/builders.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} manual)
string(REGEX MATCH "```cpp\n([^`]*)```" example "${manual}")
file(CONFIGURE OUTPUT Manual.inc CONTENT "@CMAKE_MATCH_1@" @ONLY)
target_include_directories(CompilerTests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
