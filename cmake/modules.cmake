# One folder is one target, made of all the sources in it.

function(tracepivot_module name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cc")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# A plugin in the folder NAME defines `Plugin tracepivot::NAME::MakePlugin()`.
function(tracepivot_plugin folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  string(REGEX REPLACE "/$" "" folder "${folder}")
  cmake_path(GET folder FILENAME name)
  tracepivot_module(plugin_${name} "${folder}" core_for_plugins)
  set_property(GLOBAL APPEND PROPERTY TRACEPIVOT_PLUGINS ${name})
endfunction()
