# ops.md and passes.md are generated from ODS. The target `update-docs` copies
# them to reference/, and a test fails when they are stale.
file(GLOB_RECURSE definitions CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.td)
set(pages ${CMAKE_CURRENT_BINARY_DIR}/ops.md ${CMAKE_CURRENT_BINARY_DIR}/passes.md)
add_custom_command(OUTPUT ${pages}
  COMMAND ${CMAKE_COMMAND} -DTABLEGEN=$<TARGET_FILE:mlir-tblgen>
          -DINCLUDE=${PROJECT_SOURCE_DIR}/include "-DMLIR_INCLUDE_DIRS=${MLIR_INCLUDE_DIRS}"
          -P ${PROJECT_SOURCE_DIR}/cmake/Reference.cmake
  DEPENDS ${definitions} ${PROJECT_SOURCE_DIR}/cmake/Reference.cmake
  VERBATIM)
add_custom_target(VyreReference ALL DEPENDS ${pages})
add_custom_target(update-docs
  COMMAND ${CMAKE_COMMAND} -E copy ${pages} ${CMAKE_CURRENT_SOURCE_DIR}/reference)
add_dependencies(update-docs VyreReference)
