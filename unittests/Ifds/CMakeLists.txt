find_package(nlohmann_json 3.11 REQUIRED)

set(artifacts)
vyre_add_variant(ifds_explode_plain ifds_explode --set=flow=0 --set=calls=0 --set=partial=1)
vyre_add_variant(ifds_solve_split ifds_solve --grid-barrier=split --set=partial=1)

vyre_add_unittest(IfdsTests
  SOURCES
    ../Primitives/Graphs.cpp
    ../Primitives/Reference.cpp
    ../Primitives/Targets.cpp
    ExplodeTest.cpp
    FilesTest.cpp
    Problems.cpp
    RealDataTest.cpp
    Reference.cpp
    SolveTest.cpp
    ${artifacts}
  LIBRARIES VyreIfds nlohmann_json::nlohmann_json)

if(VYRE_BUILD_COMPILER)
  vyre_add_unittest(HashSetTests
    SOURCES HashSetTest.cpp
    LIBRARIES VyrePipelines VyrePrimitives VyreRuntime)
endif()
