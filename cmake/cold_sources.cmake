# Sources that run once for a file, a view or a page, and not once for each row. Compiling them for
# size takes a fifth off the download. Each entry is a regular expression for the end of a path.
set(TRACEPIVOT_COLD_SOURCES
    "core/base/(json|guid|result)"
    "core/engine/(data_set|session|table_result)"
    "core/host/.*"
    "core/ingest/(detection|diagnostics_table|loader|workspace)"
    "core/query/charts/(chart_value|flame)"
    "core/query/formula/(aggregate_calls|binder|date_literal|expr|expr_builder|functions)"
    "core/query/formula/(lexer|names|parser|printer|type_rules)"
    "core/query/output/(flat_query|navigation|page|view_edits)"
    "core/query/pivot/(key_paths|query_cache)"
    "core/query/view/.*"
    "core/rows/(header_words|options|typing)"
    "core/table/(column_builders|data_column|table|table_builder|variants_tree|view)"
    "core/trace/(columns|presets|sample_presets|scheduler_tables|slices_table)"
    "plugins/chrome/(clang|pytorch|sniff)"
    "plugins/csv/(dialect|plugin|sample)"
    "plugins/example/.*"
    "plugins/ninja/build_steps"
    "plugins/perf/event_ratios")
list(JOIN TRACEPIVOT_COLD_SOURCES "|" TRACEPIVOT_COLD_SOURCES)
