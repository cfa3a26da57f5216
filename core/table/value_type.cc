#include "core/table/value_type.h"

namespace tracepivot {

std::string_view TypeName(ValueType type) {
  switch (type.kind) {
    case Kind::kBoolean:
      return "boolean";
    case Kind::kId:
      return "id";
    case Kind::kPercent:
      return "percent";
    case Kind::kTimestamp:
      return "timestamp";
    case Kind::kDateTime:
    case Kind::kLocalDateTime:
      return "datetime";
    case Kind::kText:
      return "text";
    case Kind::kPath:
      return "path";
    case Kind::kNull:
    case Kind::kNumber:
      break;
  }
  if (type.SameUnit(kDurationType)) return "duration";
  if (type.SameUnit(kBytesType)) return "bytes";
  if (type.time_power == -1 && (type.byte_power == 0 || type.byte_power == 1)) return "rate";
  return type.is_real ? "real" : "integer";
}

}  // namespace tracepivot
