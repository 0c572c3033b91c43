# These are projects of their own, which test/Package builds against the
# installed package. Here they only give the linter their flags.
if(VYRE_BUILD_TESTS)
  file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/VyreConfig.cmake)
  foreach(example application compiler shortest-paths)
    add_subdirectory(${example} EXCLUDE_FROM_ALL)
  endforeach()
  # test/Libraries runs this one.
  add_subdirectory(dataflow)
  if(TARGET VyreRunMpi)
    add_subdirectory(distributed EXCLUDE_FROM_ALL)
  endif()
  add_custom_target(VyreExampleHeaders ALL)
  add_dependencies(VyreExampleHeaders NetIncGen)
endif()
