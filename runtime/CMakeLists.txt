# Nothing here may use MLIR, LLVM or lib/.
find_package(Threads REQUIRED)
find_package(tl-expected REQUIRED)

add_library(VyreRuntimeHeaders INTERFACE)
target_include_directories(VyreRuntimeHeaders INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(VyreRuntimeHeaders INTERFACE tl::expected)
target_compile_features(VyreRuntimeHeaders INTERFACE cxx_std_20)

add_subdirectory(core)
add_subdirectory(sim)
add_subdirectory(cuda)
add_subdirectory(cpu)
add_subdirectory(check)
add_subdirectory(capi)
add_subdirectory(graph)
add_subdirectory(json)
add_subdirectory(ifds)
add_subdirectory(egraph)
