option(VYRE_BENCH_PEERS "Link igraph and GraphBLAS into vyre-bench, where found" ON)
find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)

# Apart from the tool, so that tests can link it.
add_library(VyreBenchWorkloads STATIC Graphs.cpp Workload.cpp suite/Serial.cpp)
target_include_directories(VyreBenchWorkloads PUBLIC .)
target_link_libraries(VyreBenchWorkloads PUBLIC VyreGraph VyreGraphFile Threads::Threads)

# The rule sets are inside the program, which is carried to other machines.
set(entries "")
foreach(name ac bitvector boolean bounds calculus ring)
  set(file ${PROJECT_SOURCE_DIR}/examples/rules/${name}.rules)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(APPEND entries "{\"${name}\", R\"rules(${text})rules\"},\n")
endforeach()
file(CONFIGURE OUTPUT include/egraph/Examples.inc CONTENT "@entries@" @ONLY)

add_library(VyreBenchReport STATIC Chart.cpp Report.cpp Timing.cpp)
target_include_directories(VyreBenchReport PUBLIC .)
target_link_libraries(VyreBenchReport PUBLIC VyreRuntimeHeaders fmt::fmt nlohmann_json::nlohmann_json)

add_library(VyreBench STATIC
  Main.cpp Ours.cpp Process.cpp Settings.cpp cuda/Baselines.cpp
  cuda/Gpu.cpp cuda/Match.cpp
  egraph/EgglogText.cpp egraph/Rebuild.cpp egraph/Saturate.cpp egraph/Section.cpp egraph/Terms.cpp
  ifds/Contenders.cpp ifds/Generate.cpp
  ifds/Section.cpp ifds/Serial.cpp sections/Cpu.cpp sections/Cuda.cpp sections/Growth.cpp
  sections/Passes.cpp sections/Sim.cpp suite/Contenders.cpp suite/Section.cpp
  peers/Egglog.cpp peers/Gap.cpp sparse/OnCpu.cpp sparse/OnGpu.cpp sparse/Operands.cpp)
target_include_directories(VyreBench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_compile_definitions(VyreBench PUBLIC VYRE_VERSION="${PROJECT_VERSION}")
target_link_libraries(VyreBench PUBLIC VyreBenchReport VyreBenchWorkloads VyreEGraph VyreGraph VyreIfds
  CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# The second goes without the peers' libraries, which are too large for the GPU bundle.
foreach(program vyre-bench vyre-bench-portable)
  add_executable(${program} peers/Linked.cpp)
  target_link_libraries(${program} PRIVATE VyreBench)
endforeach()

# Apart from vyre-bench, which needs no MLIR.
if(VYRE_BUILD_COMPILER)
  add_executable(vyre-bench-pointers ifds/PointersMain.cpp ifds/SerialPointers.cpp)
  target_link_libraries(vyre-bench-pointers PRIVATE VyreBenchReport VyreTaintTool)
endif()

# Adds peers/NAME.cpp if its header and library are found.
function(vyre_add_peer name header library)
  string(TOUPPER ${name} upper)
  find_path(VYRE_${upper}_INCLUDE_DIR ${header} PATH_SUFFIXES igraph suitesparse)
  find_library(VYRE_${upper}_LIBRARY ${library})
  if(NOT VYRE_${upper}_INCLUDE_DIR OR NOT VYRE_${upper}_LIBRARY)
    message(STATUS "vyre-bench will not time ${library}, which was not found")
    return()
  endif()
  target_sources(vyre-bench PRIVATE peers/${name}.cpp)
  target_compile_definitions(vyre-bench PRIVATE VYRE_HAS_${upper})
  target_include_directories(vyre-bench SYSTEM PRIVATE ${VYRE_${upper}_INCLUDE_DIR})
  target_link_libraries(vyre-bench PRIVATE ${VYRE_${upper}_LIBRARY})
endfunction()
if(VYRE_BENCH_PEERS)
  vyre_add_peer(GraphBlas GraphBLAS.h graphblas)
  vyre_add_peer(Igraph igraph.h igraph)
endif()

if(VYRE_NVCC)
  set(kernels ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/vyre-bench-kernels)
  file(MAKE_DIRECTORY ${kernels})
  # A newer GPU takes the last. From sm_80 on, CUB reduces a warp in one
  # instruction. cuda/Gpu.cpp has the same list.
  foreach(chip 75 80 90)
    foreach(size 256 1024)
      set(ptx ${kernels}/Kernels.${size}.sm_${chip}.ptx)
      add_custom_command(OUTPUT ${ptx}
        COMMAND ${VYRE_NVCC} -std=c++17 -ptx -arch=sm_${chip} -DVYRE_BLOCK_SIZE=${size}
                ${CMAKE_CURRENT_SOURCE_DIR}/cuda/Kernels.cu -o ${ptx}
        DEPENDS cuda/Bfs.cu cuda/Kernels.cu cuda/PageRank.cu cuda/Paths.cu cuda/Plan.h
                cuda/Problems.h cuda/Sort.cu cuda/Warp.cuh
        VERBATIM)
      target_sources(vyre-bench PRIVATE ${ptx})
    endforeach()
  endforeach()
  # Gives ptxas the variant that a library embeds for a job of `--kernels`.
  function(vyre_show_registers job library variant)
    add_custom_command(TARGET vyre-bench POST_BUILD
      COMMAND ${CMAKE_COMMAND} -E copy
              $<TARGET_PROPERTY:${library},BINARY_DIR>/stock/${variant}.vyre ${kernels}/${job}.vyre
      VERBATIM)
  endfunction()
  vyre_show_registers(bfs VyreGraph bfs.parents)
  vyre_show_registers(pagerank VyreGraph pagerank.f32)
  vyre_show_registers(sssp VyreGraph sssp.u32)
  vyre_show_registers(sort VyrePrimitivesHost sort)
endif()

find_library(VYRE_OPENMP_LIBRARY NAMES omp libomp.so.5 HINTS ${LLVM_LIBRARY_DIR})
if(VYRE_BUILD_COMPILER AND VYRE_OPENMP_LIBRARY)
  set(folder ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/vyre-bench-sparse)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT vyre.o serial.o openmp.o ${folder}/sparse.vyre
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/sparse/lower.sh ${CMAKE_CURRENT_SOURCE_DIR}/sparse/Kernels.mlir
            ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${LLVM_TOOLS_BINARY_DIR} ${LLVM_HOST_TRIPLE} ${folder}
    DEPENDS sparse/Kernels.mlir sparse/lower.sh vyre-compile vyre-opt
    VERBATIM)
  # One target owns the command, which three would otherwise run at once.
  add_custom_target(VyreSparseObjects DEPENDS vyre.o)
  foreach(side vyre serial openmp)
    add_library(VyreSparse-${side} MODULE ${CMAKE_CURRENT_BINARY_DIR}/${side}.o)
    set_target_properties(VyreSparse-${side} PROPERTIES
      LINKER_LANGUAGE C PREFIX "" OUTPUT_NAME ${side} LIBRARY_OUTPUT_DIRECTORY ${folder})
    add_dependencies(VyreSparse-${side} VyreSparseObjects)
    add_dependencies(vyre-bench VyreSparse-${side})
  endforeach()
  target_link_libraries(VyreSparse-vyre PRIVATE VyreRuntimeC)
  target_link_libraries(VyreSparse-openmp PRIVATE ${VYRE_OPENMP_LIBRARY})
endif()

if(VYRE_BUILD_TESTS)
  find_package(GTest REQUIRED)
  vyre_add_unittest(VyreBenchTests SOURCES WorkloadTest.cpp LIBRARIES VyreBenchWorkloads)

  # These fail on a wrong answer, and never on a time.
  function(vyre_add_smoke_test section)
    add_test(NAME Bench.${section}
      COMMAND vyre-bench ${section} --scale=10 --rounds=2 --check ${ARGN})
    set_tests_properties(Bench.${section} PROPERTIES
      TIMEOUT 600 SKIP_REGULAR_EXPRESSION "which a build with nvcc makes")
  endfunction()
  vyre_add_smoke_test(cpu --svg=smoke.svg)
  vyre_add_smoke_test(suite)
  vyre_add_smoke_test(egraph)
  vyre_add_smoke_test(ifds)
  if(VYRE_BUILD_COMPILER)
    add_test(NAME Bench.pointers COMMAND vyre-bench-pointers --rounds=1
      ${PROJECT_SOURCE_DIR}/test/Libraries/Ifds/use-after-dealloc.mlir)
  endif()
  vyre_add_smoke_test(growth --json)
  vyre_add_smoke_test(passes --sim-scale=8 --disable=all
    --compiler=$<IF:$<BOOL:${VYRE_BUILD_COMPILER}>,${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/,>${VYRE_COMPILE})
  if(TARGET VyreSparseObjects)
    vyre_add_smoke_test(sparse)
    vyre_add_smoke_test(sparse-gpu --sim-scale=8)
  endif()
  vyre_add_smoke_test(sim --sim-scale=10)
  vyre_add_smoke_test(cuda --sim-scale=6 --rehearse --generate=kronecker,roads)
endif()
