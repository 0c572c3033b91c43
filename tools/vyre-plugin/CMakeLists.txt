add_library(VyrePlugin MODULE Plugin.cpp)
target_compile_definitions(VyrePlugin PRIVATE VYRE_VERSION="${PROJECT_VERSION}")
target_link_libraries(VyrePlugin PRIVATE VyreEGraphPasses VyreHost VyreIfdsPasses)
# A module may otherwise lack symbols until a pass calls them.
target_link_options(VyrePlugin PRIVATE LINKER:-z,defs)
set_target_properties(VyrePlugin PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
