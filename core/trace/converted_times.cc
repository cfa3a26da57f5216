#include "core/trace/converted_times.h"

#include <memory>
#include <utility>
#include <vector>

#include "core/base/calendar.h"
#include "core/storage/number.h"

namespace tracepivot {
namespace {

class ConvertedTimes final : public Projection {
 public:
  ConvertedTimes(ValueType type, const Workspace& workspace, ProjectionPtr files,
                 const CellColumn& raw_times)
      : Projection(type), workspace_(workspace), files_(std::move(files)), raw_times_(raw_times) {}

  void Read(const ReadContext& context, RowBatch rows, Cell* out) const override {
    raw_times_.Read(rows, out);
    if (workspace_.file_count() == 1) return Convert(0, {out, rows.size()});
    std::vector<Cell> files(rows.size());
    files_->Read(context, rows, files.data());
    for (size_t first = 0, end = 0; first < rows.size(); first = end) {
      while (end < rows.size() && files[end] == files[first]) ++end;
      Convert(files[first].code(), {out + first, end - first});
    }
  }

 private:
  void Convert(FileId file, std::span<Cell> times) const {
    const FileClock clock = workspace_.file(file).clock;
    if (type() == kTimestampType) {
      for (Cell& time : times) {
        time = time.is_null() ? time : Cell::Integer(clock.Relative(time.integer()));
      }
      return;
    }
    for (Cell& time : times) {
      Number sum = Number(time, false) + clock.calendar_offset.value_or(Cell::kNullBits);
      if (type() == kLocalDateTimeType && !sum.is_null() && !sum.is_real()) {
        sum = sum + LocalOffsetNanos(sum.cell().integer());
      }
      time = sum.ToIntegerCell();
    }
  }

  const Workspace& workspace_;
  ProjectionPtr files_;
  const CellColumn& raw_times_;
};

}  // namespace

ProjectionPtr ConvertTimes(ValueType type, const Workspace& workspace, ProjectionPtr files,
                           const CellColumn& raw_times) {
  return std::make_shared<ConvertedTimes>(type, workspace, std::move(files), raw_times);
}

}  // namespace tracepivot
