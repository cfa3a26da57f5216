// Seeded choices that are the same with every standard library, so that a seed that fails in Wasm
// can be debugged natively.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace tracepivot::reference {

class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed * 0x2545f4914f6cdd1d) {}

  // Both ends are included.
  int Between(int low, int high) {
    // SplitMix64.
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return low + static_cast<int>((bits ^ (bits >> 31)) % static_cast<uint64_t>(high - low + 1));
  }
  int Below(size_t count) { return Between(0, static_cast<int>(count) - 1); }
  bool Percent(int chance) { return Below(100) < chance; }

  template <typename T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }
  template <typename T>
  const T& OneOf(const std::vector<T>& choices) {
    return choices[Below(choices.size())];
  }

 private:
  uint64_t state_;
};

}  // namespace tracepivot::reference
