# The random programs use these too.
add_library(VyreTestSemantics STATIC
  Compiler.cpp Edges.cpp Emit.cpp Reference.cpp Term.cpp TermMaker.cpp)
target_include_directories(VyreTestSemantics PUBLIC ${PROJECT_SOURCE_DIR}/unittests)
target_link_libraries(VyreTestSemantics PUBLIC VyrePipelines VyreRuntime)

vyre_add_unittest(SemanticsTests
  SOURCES
    AloneTest.cpp Check.cpp CombinationTest.cpp CombinerTest.cpp CoverageTest.cpp
    Idioms.cpp LoopTest.cpp
  LIBRARIES VyreTestSemantics)
