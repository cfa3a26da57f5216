// A growing list of items for each atom. Nothing is ever copied to grow, because fresh memory
// costs more than the pass that fills it.

#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/query/pivot/accumulator.h"

namespace tracepivot {

template <typename Item>
class AtomLists {
 public:
  void Grow(AtomId atom_count) { lists_.resize(atom_count); }

  void Append(AtomId atom, Item item) {
    List& list = lists_[atom];
    if (list.next == list.end) [[unlikely]] {
      AddBlock(list);
    }
    *list.next++ = item;
  }

  // Appends `item_at(i)` to the list of each `atoms[i]`.
  template <typename ItemAt>
  void AppendAll(std::span<const AtomId> atoms, ItemAt item_at) {
    List* const lists = lists_.data();
    for (size_t i = 0; i < atoms.size();) {
      // The inner loop has no call, so its variables stay in registers.
      for (; i < atoms.size() && lists[atoms[i]].next != lists[atoms[i]].end; ++i) {
        *lists[atoms[i]].next++ = item_at(i);
      }
      if (i < atoms.size()) AddBlock(lists[atoms[i]]);
    }
  }

  // The items of some atoms, in no particular order.
  [[nodiscard]] std::vector<std::span<const Item>> PiecesOf(std::span<const AtomId> atoms) const {
    std::vector<std::span<const Item>> pieces;
    for (const AtomId atom : atoms) {
      if (atom >= lists_.size()) continue;
      const List& list = lists_[atom];
      for (uint32_t id = list.last_block; id != kNoBlock; id = blocks_[id].previous) {
        const std::span<Item> room = blocks_[id].room;
        pieces.push_back(id == list.last_block ? std::span(room.data(), list.next) : room);
      }
    }
    return pieces;
  }

 private:
  static constexpr uint32_t kNoBlock = ~uint32_t{0};
  static constexpr size_t kLargestBlock = 256;

  struct List {
    Item* next = nullptr;
    Item* end = nullptr;
    uint32_t last_block = kNoBlock;
  };
  struct Block {
    std::span<Item> room;
    uint32_t previous = kNoBlock;
  };

  [[gnu::noinline]] void AddBlock(List& list) {
    const size_t wanted =
        list.last_block == kNoBlock ? 2 : blocks_[list.last_block].room.size() * 2;
    const size_t size = std::min(wanted, kLargestBlock);
    if (unused_.size() < size) {
      unused_ = slabs_.emplace_back(kLargestBlock << std::min<size_t>(slabs_.size(), 6));
    }
    blocks_.push_back({unused_.first(size), list.last_block});
    list = {unused_.data(), unused_.data() + size, static_cast<uint32_t>(blocks_.size() - 1)};
    unused_ = unused_.subspan(size);
  }

  std::vector<List> lists_;
  std::vector<Block> blocks_;
  std::vector<std::vector<Item>> slabs_;
  std::span<Item> unused_;
};

}  // namespace tracepivot
