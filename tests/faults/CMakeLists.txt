# As with ../properties, one program tests both the native libraries and those of the Wasm module.

file(GLOB sources CONFIGURE_DEPENDS "*.cc")
add_executable(faults ${sources} ../engine/print_export.cc ../engine/shell.cc
               ../properties/standard_regex.cc ../support/read_file.cc)
target_link_libraries(faults PRIVATE built_in_plugins core_engine)

if(EMSCRIPTEN)
  tracepivot_precompile(faults tables -O1)
  target_link_options(faults PRIVATE -O1 --profiling-funcs -sENVIRONMENT=node -sNODERAWFS
                      -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=4MB -sEXIT_RUNTIME)
  set_target_properties(faults PROPERTIES SUFFIX ".cjs" CXX_LINKER_LAUNCHER "")
else()
  tracepivot_precompile(faults tables)
  # The sanitizers see more, but are so slow that each trial gets one point of each kind.
  add_test(NAME faults COMMAND faults 1 commands.txt WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endif()
