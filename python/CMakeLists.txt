# Puts the package `vyre` in python/ of the build.

# The system's interpreter comes first, since it has the packages that the tests need.
find_program(Python3_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_path(VYRE_DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)

add_library(VyrePythonCore OBJECT native/Borrowed.cpp native/Device.cpp native/Interrupt.cpp
  native/Launch.cpp native/Memory.cpp native/Module.cpp native/Support.cpp)
target_compile_definitions(VyrePythonCore PUBLIC Py_LIMITED_API=0x030B0000
  PRIVATE VYRE_VERSION="${PROJECT_VERSION}")
target_compile_options(VyrePythonCore PUBLIC -fvisibility=hidden)
target_include_directories(VyrePythonCore SYSTEM PUBLIC ${VYRE_DLPACK_INCLUDE_DIR})
target_link_libraries(VyrePythonCore PUBLIC Python3::Module VyreRuntime)

function(vyre_add_python_module name folder)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE VyrePythonCore)
  # An interrupt must not jump out of the loader's lazy binding.
  target_link_options(${name} PRIVATE LINKER:-z,now LINKER:--exclude-libs,ALL)
  set_target_properties(${name} PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
    LIBRARY_OUTPUT_DIRECTORY ${folder})
endfunction()

set(package ${CMAKE_CURRENT_BINARY_DIR}/vyre)
vyre_add_python_module(VyrePythonNative ${package}
  native/libraries/EGraph.cpp native/libraries/Graph.cpp)
target_link_libraries(VyrePythonNative PRIVATE VyreEGraph VyreGraph VyreGraphFile)

# For the GPU bundle. It runs in another machine's Python, so it needs only the C library.
vyre_add_python_module(VyrePythonRuntime ${CMAKE_CURRENT_BINARY_DIR}/runtime-only
  $<TARGET_OBJECTS:VyrePythonCore>)
target_link_options(VyrePythonRuntime PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/vyre
  vyre/*.py vyre/*.pyi vyre/py.typed)
set(copies ${package}/bin/vyre-compile)
add_custom_command(OUTPUT ${copies} DEPENDS vyre-compile
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:vyre-compile> ${copies})
foreach(source IN LISTS sources)
  add_custom_command(OUTPUT ${package}/${source} DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/vyre/${source}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/vyre/${source} ${package}/${source})
  list(APPEND copies ${package}/${source})
endforeach()
add_custom_target(VyrePython ALL DEPENDS ${copies} VyrePythonNative)

if(VYRE_BUILD_TESTS)
  file(GLOB tests CONFIGURE_DEPENDS tests/test_*.py)
  foreach(test IN LISTS tests)
    cmake_path(GET test STEM name)
    string(REPLACE test_ python. name ${name})
    add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${test})
    set_tests_properties(${name} PROPERTIES LABELS python TIMEOUT 600
      ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
  endforeach()
endif()
