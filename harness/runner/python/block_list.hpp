// Hands out parts of one range of addresses, which it never touches.
#pragma once

#include <cstddef>
#include <map>
#include <span>

namespace opjudge {

class BlockList {
 public:
  static constexpr std::size_t alignment = 512;

  explicit BlockList(std::span<std::byte> range = {}) : range_(range) {}

  // The first gap that is large enough; null if there is none.
  std::byte* take(std::size_t bytes) {
    const std::size_t size = (bytes + alignment - 1) / alignment * alignment;
    std::byte* start = range_.data();
    for (const auto& [taken, taken_size] : taken_) {
      if (static_cast<std::size_t>(taken - start) >= size) break;
      start = taken + taken_size;
    }
    if (size == 0 || size > range_.size() - static_cast<std::size_t>(start - range_.data())) return nullptr;
    taken_[start] = size;
    return start;
  }

  // False if it is not one of these blocks.
  bool give_back(std::byte* start) { return taken_.erase(start) > 0; }

 private:
  std::span<std::byte> range_;
  std::map<std::byte*, std::size_t> taken_;
};

}  // namespace opjudge
