#include "core/trace/columns.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "core/table/path_projections.h"
#include "core/table/projections.h"
#include "core/trace/converted_times.h"
#include "core/trace/text_forms.h"

namespace tracepivot {
namespace {

bool HasCalendar(const Workspace& workspace) {
  for (FileId file = 0; file < workspace.file_count(); ++file) {
    if (workspace.file(file).clock.calendar_offset) return true;
  }
  return false;
}

template <auto Part>
ProjectionPtr PartOf(const ProjectionPtr& locations) {
  return LookupText(locations, [](std::string_view text) {
    return std::optional<std::string_view>(SplitLocation(text).*Part);
  });
}

ColumnVariantIdentifier ShortId(const char* name, const char* label) {
  return {name, label, "Without template or call arguments."};
}

ColumnVariantIdentifier GenericId(const char* name) {
  return {name, "Fold digits", "Each number becomes #."};
}

}  // namespace

void AddFileColumn(PluginTableBuilder& table, const Workspace& workspace,
                   const ProjectionPtr& files, std::string name) {
  const std::string label = name == "file" ? "File" : name;
  table.SetOwners(Owner::kFile, {name, files});
  AddLocationColumn(
      table,
      {.name = std::move(name), .label = label, .description = "The file that the row came from."},
      Lookup(InStreaks(files), [&workspace](int64_t file) {
        return std::string_view(workspace.file(static_cast<FileId>(file)).name);
      }));
}

Times MakeTimes(const Workspace& workspace, const ProjectionPtr& files,
                const CellColumn& raw_times) {
  const auto converted = [&](ValueType type) -> ProjectionPtr {
    if (type != kTimestampType && !HasCalendar(workspace)) return nullptr;
    return ConvertTimes(type, workspace, files, raw_times);
  };
  return {.relative = converted(kTimestampType),
          .raw = Stored(raw_times, kTimestampType),
          .utc = converted(kDateTimeType),
          .local = converted(kLocalDateTimeType)};
}

void AddTimeColumn(PluginTableBuilder& table, ColumnConfiguration configuration, const Times& times,
                   const ProjectionPtr& as_written) {
  const auto add_calendar_modes = [&](const ModesBuilder& modes) {
    modes.WithMode({"utc", "UTC"}, times.utc)
        .WithMode({"local", "Local time"}, times.local)
        .Build();
  };
  const auto add_calendar = [&](const ChainBuilder& chain) {
    if (times.utc) chain.WithToggledModes("As date and time", add_calendar_modes).Build();
  };
  const auto add_modes = [&](const RootColumnBuilder& builder) {
    const ColumnVariantIdentifier relative{"relative", "From the start of the trace"};
    const ModesBuilder modes = as_written ? builder.WithModes({"written", "As written"})
                                                .WithMode(relative, times.relative, add_calendar)
                                          : builder.WithModes(relative, add_calendar);
    modes.WithMode({"raw", "On the file's own clock"}, times.raw).Build();
  };
  table.AddColumnWithVariants(std::move(configuration), as_written ? as_written : times.relative,
                              add_modes);
}

ProjectionPtr AddTimeColumn(PluginTableBuilder& table, ColumnConfiguration configuration,
                            const Workspace& workspace, const ProjectionPtr& files,
                            const CellColumn& raw_times) {
  const Times times = MakeTimes(workspace, files, raw_times);
  AddTimeColumn(table, std::move(configuration), times, nullptr);
  return times.relative;
}

void AddDurationColumn(PluginTableBuilder& table, std::string description, ProjectionPtr durations,
                       const TableRoles& roles) {
  table.AddColumnWithVariants(
      {"duration", "Duration", Aggregation::kSum, std::move(description)}, std::move(durations),
      [&](const RootColumnBuilder& builder) {
        builder
            .WithToggle({"clipped", "Clipped to the range",
                         "Only the part inside the time range. What never ends counts for as "
                         "long as it may have run."},
                        Clipped(roles.start, roles.duration))
            .Build();
      });
}

void AddNameColumn(PluginTableBuilder& table, ColumnConfiguration configuration,
                   const ProjectionPtr& texts) {
  const ProjectionPtr short_names = LookupText(texts, ShortName);
  table.AddColumnWithVariants(
      std::move(configuration), texts, [&](const RootColumnBuilder& builder) {
        builder.WithToggle(ShortId("short", "Short"), short_names)
            .WithToggle(GenericId("generic"), LookupText(short_names, FoldDigits))
            .Build();
      });
}

void AddLocationColumn(PluginTableBuilder& table, ColumnConfiguration configuration,
                       const ProjectionPtr& texts) {
  table.AddColumnWithVariants(
      std::move(configuration), texts, [&](const RootColumnBuilder& builder) {
        builder.WithModes({"full", "In full"})
            .WithMode({"file", "File name"}, PartOf<&Location::file>(texts))
            .WithMode({"directory", "Directory"}, PartOf<&Location::directory>(texts))
            .WithMode({"extension", "Extension"}, PartOf<&Location::extension>(texts))
            .WithMode({"host", "Host", "Of a URL."}, PartOf<&Location::host>(texts))
            .WithHierarchicalMode({"tree", "Directory tree"}, SplitIntoPaths(texts, "/\\"))
            .WithMode({"route", "Route", "Without its query, and with each id as {id}."},
                      LookupText(texts, FoldIds))
            .Build();
      });
}

void AddStackColumn(PluginTableBuilder& table, std::string description,
                    const HierarchicalProjectionPtr& paths,
                    const HierarchicalProjectionPtr& modules) {
  const HierarchicalProjectionPtr folded = Folded(paths);
  const auto add_folding = [&folded](const char* name, PathOrder order) -> ChainCallback {
    return [&folded, name, order](const ChainBuilder& chain) {
      chain
          .WithHierarchicalToggle({name, "Fold recursion", "Adjacent repeats of a frame are one."},
                                  InOrder(folded, order))
          .Build();
    };
  };
  // A toggle implies those above it in its chain, so short names cannot hang beneath `folded`.
  const HierarchicalProjectionPtr brief = Reworded(paths, ShortName);
  const HierarchicalProjectionPtr generic = Reworded(brief, FoldDigits);
  const auto add_generic = [&generic](const char* name, PathOrder order) -> ChainCallback {
    return [&generic, name, order](const ChainBuilder& chain) {
      chain.WithHierarchicalToggle(GenericId(name), InOrder(generic, order)).Build();
    };
  };
  const auto add_flat_forms = [&](const ChainBuilder& chain) {
    add_generic("functions_generic", PathOrder::kFlat)(chain.WithHierarchicalToggle(
        ShortId("functions_short", "Short"), InOrder(brief, PathOrder::kFlat)));
  };
  table.AddHierarchicalColumnWithVariants(
      {.name = "stack", .label = "Stack", .description = std::move(description)}, paths,
      [&](const RootColumnBuilder& builder) {
        ModesBuilder modes =
            builder.WithModes({"top_down", "Top down"}, add_folding("folded", PathOrder::kTopDown))
                .WithHierarchicalMode({"inverted", "Bottom up", "From the leaf to its callers."},
                                      InOrder(paths, PathOrder::kInverted),
                                      add_folding("inverted_folded", PathOrder::kInverted));
        if (modules) modes = modes.WithHierarchicalMode({"modules", "Modules"}, modules);
        modes
            .WithHierarchicalMode({"functions", "Functions",
                                   "A flat list, in which a row counts once for each different "
                                   "frame on its stack."},
                                  InOrder(paths, PathOrder::kFlat), add_flat_forms)
            .WithHierarchicalMode(ShortId("short", "Top down, short names"), brief,
                                  add_generic("generic", PathOrder::kTopDown))
            .WithHierarchicalMode(ShortId("inverted_short", "Bottom up, short names"),
                                  InOrder(brief, PathOrder::kInverted),
                                  add_generic("inverted_generic", PathOrder::kInverted))
            .Build();
      });
}

bool LooksLikeLocations(const StringPool& texts) {
  const Code looked_at = std::min<Code>(texts.size(), 64);
  Code locations = 0;
  for (Code code = 0; code < looked_at; ++code) {
    const std::string_view text = texts[code];
    const bool has_slash = text.find_first_of("/\\") != std::string_view::npos;
    locations += has_slash && text.find_first_of("<{\n") == std::string_view::npos ? 1 : 0;
  }
  // Not a half, because clang puts headers and symbols under one key.
  return locations * 4 > looked_at;
}

}  // namespace tracepivot
