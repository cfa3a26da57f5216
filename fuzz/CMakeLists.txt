add_library(fuzz_targets STATIC query_targets.cc targets.cc)
target_link_libraries(fuzz_targets PUBLIC built_in_plugins core_engine test_support)

# Every native build compiles this, but only an instrumented one can make use of it.
add_library(fuzz_main OBJECT main.cc)
if(TRACEPIVOT_NATIVE_FLAGS MATCHES "fuzzer")
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_main fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
