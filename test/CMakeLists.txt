find_program(VYRE_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED DOC "LLVM's test runner")

list(JOIN VYRE_MPI_ENVIRONMENT " " settings)
file(GENERATE OUTPUT lit.site.cfg.py CONTENT "\
config.vyre_tools = r'${CMAKE_RUNTIME_OUTPUT_DIRECTORY}'
config.llvm_tools = r'${LLVM_TOOLS_BINARY_DIR}'
config.llvm_lib = r'${LLVM_LIBRARY_DIR}'
config.vyre_build = r'${PROJECT_BINARY_DIR}'
config.vyre_installs = $<BOOL:${VYRE_INSTALL}>
config.cmake = r'${CMAKE_COMMAND}'
config.mpiexec = r'$<$<TARGET_EXISTS:VyreRunMpi>:${MPIEXEC_EXECUTABLE}>'
config.mpi_environment = r'${settings}'
config.compilers = (r'${CMAKE_C_COMPILER}', r'${CMAKE_CXX_COMPILER}')
config.test_exec_root = r'${CMAKE_CURRENT_BINARY_DIR}'
lit_config.load_config(config, r'${CMAKE_CURRENT_SOURCE_DIR}/lit.cfg.py')
")

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} [A-Z]*)
list(REMOVE_ITEM folders CMakeLists.txt Inputs)
foreach(folder ${folders})
  add_test(NAME lit.${folder}
    COMMAND ${VYRE_LIT} --succinct --verbose --no-progress-bar --show-unsupported
            ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  set_tests_properties(lit.${folder} PROPERTIES LABELS lit TIMEOUT 600)
endforeach()
