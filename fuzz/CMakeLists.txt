add_library(fuzz_targets STATIC targets.cc)
target_link_libraries(fuzz_targets PUBLIC built_in_plugins test_support)

if(TRACEPIVOT_NATIVE_FLAGS MATCHES "fuzzer")
  add_executable(fuzzer main.cc)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
