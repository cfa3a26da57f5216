# One line for each plugin.
tracepivot_plugin(chrome)
tracepivot_plugin(cpuprofile)

set(TRACEPIVOT_EXTRA_PLUGINS "" CACHE STRING "Folders of plugins from outside this repository")
foreach(folder IN LISTS TRACEPIVOT_EXTRA_PLUGINS)
  tracepivot_plugin("${folder}")
endforeach()

get_property(names GLOBAL PROPERTY TRACEPIVOT_PLUGINS)
foreach(name IN LISTS names)
  string(APPEND PLUGIN_DECLARATIONS "namespace ${name} { Plugin MakePlugin(); }\n")
  string(APPEND PLUGIN_CALLS "${name}::MakePlugin(), ")
endforeach()
configure_file(built_in_plugins.cc.in built_in_plugins.cc @ONLY)
add_library(built_in_plugins STATIC "${CMAKE_CURRENT_BINARY_DIR}/built_in_plugins.cc")
list(TRANSFORM names PREPEND plugin_)
target_link_libraries(built_in_plugins PUBLIC core_ingest ${names})
