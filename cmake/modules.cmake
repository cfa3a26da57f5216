# One folder is one target, made of all the sources in it.

include("${CMAKE_CURRENT_LIST_DIR}/cold_sources.cmake")

function(tracepivot_module name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cc")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
  if(EMSCRIPTEN)
    list(FILTER sources INCLUDE REGEX "/(${TRACEPIVOT_COLD_SOURCES})\\.cc$")
    set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS -Oz)
  endif()
endfunction()

# A plugin in the folder NAME defines `Plugin tracepivot::NAME::MakePlugin()`.
function(tracepivot_plugin folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  string(REGEX REPLACE "/$" "" folder "${folder}")
  cmake_path(GET folder FILENAME name)
  tracepivot_module(plugin_${name} "${folder}" core_for_plugins)
  set_property(GLOBAL APPEND PROPERTY TRACEPIVOT_PLUGINS ${name})
endfunction()
