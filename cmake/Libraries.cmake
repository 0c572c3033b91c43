# How the project declares its libraries.

# vyre_add_library(NAME [SOURCES file...] [INCLUDE folder] [PUBLIC target...] [PRIVATE target...])
#
# INCLUDE holds its public headers. Without sources it is an interface.
function(vyre_add_library name)
  cmake_parse_arguments(ARG "" "INCLUDE" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  if(ARG_SOURCES)
    add_library(${name} STATIC ${ARG_SOURCES})
    target_link_libraries(${name} PRIVATE ${ARG_PRIVATE})
    set(scope PUBLIC)
  else()
    add_library(${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_link_libraries(${name} ${scope} ${ARG_PUBLIC})
  target_compile_features(${name} ${scope} cxx_std_20)
  if(ARG_INCLUDE)
    cmake_path(ABSOLUTE_PATH ARG_INCLUDE NORMALIZE)
    target_include_directories(${name} ${scope}
      $<BUILD_INTERFACE:${ARG_INCLUDE}> $<INSTALL_INTERFACE:include>)
    set_property(GLOBAL APPEND PROPERTY VYRE_PUBLIC_HEADERS ${ARG_INCLUDE})
  endif()
endfunction()

# Compiles the files of each folder of each target as one. Most of a file's time goes to the
# headers of MLIR, GoogleTest and the standard library, which this reads once a folder.
function(vyre_compile_by_folder directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory} NORMALIZE)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} DIRECTORY ${directory} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
  get_directory_property(below DIRECTORY ${directory} SUBDIRECTORIES)
  # The examples are written as a user would write them.
  list(REMOVE_ITEM below ${PROJECT_SOURCE_DIR}/examples)
  foreach(each IN LISTS below)
    vyre_compile_by_folder(${each})
  endforeach()
endfunction()
