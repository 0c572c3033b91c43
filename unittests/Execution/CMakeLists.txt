# The binary and the folder `artifacts` beside it are all that these tests need,
# so that they can be carried to a machine with a GPU.
set(artifacts "")
foreach(name Core Faults Loops Numbers Work)
  set(prefix ${PROJECT_BINARY_DIR}/unittests/artifacts/Execution${name})
  set(source Programs/${name}.mlir)
  vyre_add_artifact(${prefix}.vyre SOURCE ${source})
  vyre_add_artifact(${prefix}-plain.vyre SOURCE ${source} OPTIONS --disable=all)
  vyre_add_artifact(${prefix}-split.vyre SOURCE ${source}
                    OPTIONS --grid-barrier=split --cpu=none)
  list(APPEND artifacts ${prefix}.vyre ${prefix}-plain.vyre ${prefix}-split.vyre)
endforeach()
# Before sm_80, a subgroup reduces by shuffles.
set(old ${PROJECT_BINARY_DIR}/unittests/artifacts/ExecutionCore-sm_75.vyre)
vyre_add_artifact(${old} SOURCE Programs/Core.mlir OPTIONS --chip=sm_75 --cpu=none)
# The oldest chip and processor have the fewest instructions for halves.
set(prefix ${PROJECT_BINARY_DIR}/unittests/artifacts/Execution)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(oldestCpu --cpu=x86-64)
endif()
vyre_add_artifact(${prefix}Numbers-old.vyre SOURCE Programs/Numbers.mlir
  OPTIONS --chip=sm_75 ${oldestCpu})
list(APPEND artifacts ${prefix}Numbers-old.vyre)
# Without the CUDA Toolkit there is no libdevice.
if(NOT VYRE_TEST_LIBDEVICE)
  set(mathChips --chip=none)
endif()
foreach(type f16 bf16 f32 f64)
  configure_file(Programs/Math.mlir.in Math-${type}.mlir @ONLY)
  vyre_add_artifact(${prefix}Math-${type}.vyre SOURCE ${CMAKE_CURRENT_BINARY_DIR}/Math-${type}.mlir
    OPTIONS ${mathChips})
  list(APPEND artifacts ${prefix}Math-${type}.vyre)
endforeach()

vyre_add_unittest(ExecutionTests
  SOURCES CoreTest.cpp FaultTest.cpp LoopTest.cpp NumbersTest.cpp Target.cpp WorkTest.cpp
          ${artifacts} ${old}
  LIBRARIES VyreRuntime)

# A build without the compiler may have sanitizers, which do not travel.
if(VYRE_BUILD_COMPILER)
  add_test(NAME GpuBundle.RunsElsewhere
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bundle.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(GpuBundle.RunsElsewhere PROPERTIES TIMEOUT 600)
endif()
