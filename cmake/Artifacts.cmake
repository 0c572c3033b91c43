# Compiles programs while the project is built.

# vyre_add_artifact(OUTPUT.vyre [SOURCE file.mlir] [OPTIONS option...])
#
# List the output among the sources of one target.
function(vyre_add_artifact output)
  cmake_parse_arguments(ARG "" "SOURCE" "OPTIONS" ${ARGN})
  if(NOT VYRE_COMPILE)
    set(VYRE_COMPILE Vyre::vyre-compile)
  endif()
  cmake_path(ABSOLUTE_PATH output BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  cmake_path(GET output PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  if(ARG_SOURCE)
    cmake_path(ABSOLUTE_PATH ARG_SOURCE OUTPUT_VARIABLE source)
    # Faults name the file, and should not name the checkout.
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE input)
  endif()
  set(command ${VYRE_COMPILE} ${input} ${ARG_OPTIONS} -o ${output})
  if(VYRE_ARTIFACTS_FROM)
    cmake_path(RELATIVE_PATH output BASE_DIRECTORY ${PROJECT_BINARY_DIR} OUTPUT_VARIABLE source)
    set(source ${VYRE_ARTIFACTS_FROM}/${source})
    set(command ${CMAKE_COMMAND} -E copy ${source} ${output})
  endif()
  add_custom_command(OUTPUT ${output}
    COMMAND ${command}
    DEPENDS ${VYRE_COMPILE} ${source}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    VERBATIM)
endfunction()
