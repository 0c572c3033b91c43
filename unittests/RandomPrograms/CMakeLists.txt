vyre_add_unittest(RandomProgramsTests
  SOURCES
    Composites.cpp
    ControlFlow.cpp CoreLevel.cpp Faults.cpp Generator.cpp Helpers.cpp Interpreter.cpp
    Locations.cpp RandomProgramsTest.cpp Statements.cpp Trial.cpp UpstreamPasses.cpp
    WorkLevel.cpp
  LIBRARIES VyreTestSemantics)
