cmake_minimum_required(VERSION 3.28)
project(tracepivot LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/toolchain.cmake)
include(cmake/modules.cmake)

add_subdirectory(core)
add_subdirectory(plugins)

if(EMSCRIPTEN)
  add_subdirectory(wasm)
  add_subdirectory(tests/properties EXCLUDE_FROM_ALL)
  add_subdirectory(tests/faults EXCLUDE_FROM_ALL)
else()
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(fuzz)
endif()
