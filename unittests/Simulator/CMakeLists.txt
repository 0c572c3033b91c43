vyre_add_unittest(VyreSimTests
  SOURCES
    CheckTest.cpp
    CompiledTest.cpp
    DriverTest.cpp
    ExecutionTest.cpp
    Gpu.cpp
    InstructionTest.cpp
    LoadTest.cpp
    MathTest.cpp
    RandomFlowTest.cpp
    StreamsTest.cpp
    SystemCallsTest.cpp
  LIBRARIES VyreSim)
target_compile_definitions(VyreSimTests PRIVATE
  VYRE_PTX_FOLDER="${CMAKE_CURRENT_BINARY_DIR}"
  VYRE_PTX_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
# GCC 12 warns wrongly of a literal added to a temporary string.
target_compile_options(VyreSimTests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

# For the lit tests.
add_library(VyreTestLibcuda SHARED Libcuda.cpp)
target_link_libraries(VyreTestLibcuda PRIVATE VyreSim)
target_link_options(VyreTestLibcuda PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(VyreTestLibcuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unittests/libcuda)

# Compiles Kernels/SOURCE.cu to SOURCE.TAG.ptx with the command that follows.
function(vyre_add_test_ptx source tag)
  set(input ${CMAKE_CURRENT_SOURCE_DIR}/Kernels/${source}.cu)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${source}.${tag}.ptx)
  add_custom_command(OUTPUT ${output}
    COMMAND ${ARGN} ${input} -o ${output}
    DEPENDS ${input} Kernels/Arithmetic.h Kernels/Math.h
    VERBATIM)
  target_sources(VyreSimTests PRIVATE ${output})
endfunction()

find_program(VYRE_PTX_CLANG clang-22 DOC "A Clang with LLVM's NVPTX backend, for tests")
if(VYRE_NVCC)
  file(REAL_PATH ${VYRE_NVCC} nvcc)
  cmake_path(GET nvcc PARENT_PATH cudaTools)
  find_file(VYRE_TEST_LIBDEVICE libdevice.10.bc HINTS ${cudaTools}/../nvvm/libdevice)
endif()
foreach(chip 75 120)
  if(VYRE_NVCC)
    foreach(source Arithmetic Cooperation Math)
      vyre_add_test_ptx(${source} nvcc_${chip}
        ${VYRE_NVCC} -std=c++17 -ptx -lineinfo -arch=sm_${chip})
    endforeach()
  endif()
  if(VYRE_PTX_CLANG)
    set(clang ${VYRE_PTX_CLANG} --target=nvptx64-nvidia-cuda -march=sm_${chip}
      -Xclang -target-feature -Xclang +ptx87 -O3 -gline-directives-only -S -x c++)
    vyre_add_test_ptx(Arithmetic clang_${chip} ${clang})
    if(VYRE_TEST_LIBDEVICE)
      vyre_add_test_ptx(Math clang_${chip}
        ${clang} -Xclang -mlink-builtin-bitcode -Xclang ${VYRE_TEST_LIBDEVICE})
    endif()
  endif()
endforeach()
