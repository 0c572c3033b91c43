vyre_add_unittest(RandomProgramsTests
  SOURCES
    ControlFlow.cpp CoreLevel.cpp Faults.cpp Generator.cpp Helpers.cpp Interpreter.cpp
    Locations.cpp RandomProgramsTest.cpp Statements.cpp Trial.cpp UpstreamPasses.cpp
    WorkLevel.cpp
  LIBRARIES VyreTestSemantics)
target_precompile_headers(RandomProgramsTests PRIVATE
  ${PROJECT_SOURCE_DIR}/include/Vyre/Builder/ProgramBuilder.h)
