# The installed package. The runtime's targets are exported apart from the
# compiler's, so that they can be used on a machine without MLIR.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Vyre)

# vyre_export(PART target...): VyreFoo becomes Vyre::Foo, here and when installed.
function(vyre_export part)
  foreach(target IN LISTS ARGN)
    if(NOT TARGET ${target})
      continue()
    endif()
    string(REGEX REPLACE "^Vyre" "" name ${target})
    # The installed tools keep the MLIR that they were built with. To change a RUNPATH when
    # installing, CMake would pad it with an empty entry, which is the current folder.
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} INSTALL_RPATH_USE_LINK_PATH ON
      BUILD_WITH_INSTALL_RPATH ON)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
      add_executable(Vyre::${name} ALIAS ${target})
    else()
      add_library(Vyre::${name} ALIAS ${target})
    endif()
    if(VYRE_INSTALL)
      install(TARGETS ${target} EXPORT Vyre${part}Targets COMPONENT ${part}
        LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT ${part})
    endif()
  endforeach()
  if(VYRE_INSTALL)
    install(EXPORT Vyre${part}Targets NAMESPACE Vyre:: DESTINATION ${package} COMPONENT ${part})
  endif()
endfunction()

vyre_export(Runtime
  VyreArtifact VyreEGraph VyreEGraphHost VyreGpuRuntime VyreGraph VyreGraphFile VyreIfds
  VyreIfdsFile VyreIo VyreLauncher VyreOutput VyrePrimitivesHost VyreRuntime VyreRuntimeC
  VyreRuntimeHeaders VyreSim vyre-run)
if(VYRE_BUILD_COMPILER)
  vyre_export(Compiler
    VyreAnalysis VyreBuilder VyreCAPI VyreCompilerHeaders VyreConversion VyreDialect
    VyreEGraphKernels VyreEGraphPasses VyreGeneralPrimitives VyreGraphKernels VyreHost VyreIfdsKernels
    VyreIfdsPasses VyreJit VyrePipelines VyrePlugin VyrePrimitives VyreTransforms
    vyre-compile vyre-lsp-server vyre-opt vyre-taint)
endif()
if(NOT VYRE_INSTALL)
  return()
endif()

list(TRANSFORM headers APPEND /)
install(DIRECTORY ${headers} TYPE INCLUDE COMPONENT Runtime 
  REGEX "/include/Vyre/(Passes|Primitives)" EXCLUDE)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC COMPONENT Runtime)
install(FILES gpu-runtime/vyre-gpu.lit.py TYPE LIB COMPONENT Runtime)
# The manual links to these.
foreach(folder bench libraries/egraph libraries/ifds simulator)
  install(FILES ${folder}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder} COMPONENT Runtime)
endforeach()
# Only the examples that are projects of their own build outside this one.
install(DIRECTORY docs examples TYPE DOC COMPONENT Runtime
  REGEX "/(docs|examples)/CMakeLists.txt$" EXCLUDE)
if(VYRE_BUILD_COMPILER)
  install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE COMPONENT Compiler
    FILES_MATCHING PATTERN *.h PATTERN *.td PATTERN *.h.inc PATTERN CMakeFiles EXCLUDE)
  install(DIRECTORY ${headers} TYPE INCLUDE COMPONENT Compiler
    REGEX "/include/(Vyre/Runtime|Vyre-c)" EXCLUDE)
  install(DIRECTORY libraries/egraph/patterns DESTINATION ${CMAKE_INSTALL_DOCDIR}/libraries/egraph
    COMPONENT Runtime)
  install(FILES libraries/ifds/passes/libc.txt
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/libraries/ifds/passes COMPONENT Runtime)
  install(FILES cmake/Artifacts.cmake DESTINATION ${package} COMPONENT Compiler)
endif()

configure_package_config_file(cmake/VyreConfig.cmake.in VyreConfig.cmake
  INSTALL_DESTINATION ${package}
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(VyreConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/VyreConfig.cmake ${PROJECT_BINARY_DIR}/VyreConfigVersion.cmake
  DESTINATION ${package} COMPONENT Runtime)
