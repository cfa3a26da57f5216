#pragma once

#include <span>
#include <string>

#include "core/table/plugin_table_builder.h"

namespace tracepivot {

// One event of the `samples` table, and the formula for its weights alone.
struct SampleMeasure {
  std::string event;
  std::string formula;
};

// Each preset ranks by the first measure, and shows the next few beside it.
void AddSamplePresets(PluginTableBuilder& table, std::span<const SampleMeasure> measures,
                      bool has_threads, bool has_times = false);

}  // namespace tracepivot
