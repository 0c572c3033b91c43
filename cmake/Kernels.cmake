# Compiles stock programs into a library, which then needs no compiler.

# vyre_embed_kernels(TARGET SYMBOL "VARIANT [SETTING=VALUE...]"...)
#
# Defines SYMBOL, a `vyre::rt::detail::Kernels`. A variant's name is its primitive's, perhaps
# followed by a dot and more.
function(vyre_embed_kernels target symbol)
  foreach(entry IN LISTS ARGN)
    separate_arguments(settings UNIX_COMMAND ${entry})
    list(POP_FRONT settings variant)
    list(TRANSFORM settings PREPEND --set=)
    string(REGEX REPLACE "\\..*" "" primitive ${variant})
    string(MAKE_C_IDENTIFIER vyre_stock_${variant} label)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/stock/${variant}.vyre)
    vyre_add_artifact(${file} OPTIONS --primitive ${primitive} ${settings})
    list(APPEND artifacts ${file})
    string(APPEND embeddings "EMBED(${label}, \"${file}\")\n")
    string(APPEND variants "{\"${variant}\", ${label}, ${label}_end},\n")
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/Kernels.cpp.in ${symbol}.cpp @ONLY)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.cpp)
  set_source_files_properties(${source} PROPERTIES
    OBJECT_DEPENDS "${artifacts}" SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${source} ${artifacts})
endfunction()
