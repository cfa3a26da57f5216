// Everything that parses untrusted input, as functions that take any bytes and abort on a fault.

#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tracepivot::fuzz {

struct Target {
  std::string name;
  std::function<void(std::string_view)> run;
  // Folders of valid inputs and of inputs that once failed, from the root. Some may not exist.
  std::vector<std::string> folders;
};

// One for each built-in plugin, under its id, and `formula` and `view`.
std::vector<Target> Targets();

}  // namespace tracepivot::fuzz
