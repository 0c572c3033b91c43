set(artifacts)
vyre_add_variant(egraph_match egraph_match)

vyre_add_unittest(EGraphTests
  SOURCES
    ExtractTest.cpp
    FileTest.cpp
    Fixture.cpp
    HostTest.cpp
    PlanTest.cpp
    RebuildTest.cpp
    RulesTest.cpp
    SaturationTest.cpp
    ../Primitives/Graphs.cpp
    ../Primitives/Reference.cpp
    ../Primitives/Targets.cpp
    ${artifacts}
  LIBRARIES VyreEGraph)
target_precompile_headers(EGraphTests PRIVATE ../Support/Testing.h)
