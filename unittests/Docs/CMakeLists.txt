# The files that the examples open.
vyre_add_artifact(scale.vyre SOURCE ${PROJECT_SOURCE_DIR}/test/Inputs/scale.mlir)
vyre_add_artifact(split.vyre OPTIONS --primitive bfs --grid-barrier=split)
configure_file(${PROJECT_SOURCE_DIR}/examples/rules/ring.rules . COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/test/Docs/Inputs/problem.json . COPYONLY)
set(calls ${CMAKE_CURRENT_BINARY_DIR}/calls.csv)
file(WRITE ${calls} "caller,callee\nmain,parse\nparse,lex\nstart,main\n")
file(ARCHIVE_CREATE OUTPUT ${calls}.gz PATHS ${calls} FORMAT raw COMPRESSION GZip)

vyre_add_unittest(DocsTests
  SOURCES ManualTest.cpp scale.vyre split.vyre
  LIBRARIES VyreEGraph VyreGraph VyreGraphFile VyreIfds)
target_compile_definitions(DocsTests PRIVATE VYRE_DOCS_FILES="${CMAKE_CURRENT_BINARY_DIR}")
