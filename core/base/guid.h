#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tracepivot {

struct Guid {
  uint64_t high = 0;
  uint64_t low = 0;

  // The same name gives the same Guid on every platform and in every release.
  static Guid FromName(std::string_view name);
  // Reads the 8-4-4-4-12 form, in either case.
  static std::optional<Guid> Parse(std::string_view text);

  [[nodiscard]] std::string ToString() const;
  bool operator==(const Guid&) const = default;
};

}  // namespace tracepivot
