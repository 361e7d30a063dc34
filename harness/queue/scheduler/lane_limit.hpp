// How many judgings a device takes at once. More of them keep the host's cores busy, but once the device itself is
// the bottleneck they only take its memory, and slow its driver with their contexts.
#pragma once

#include <algorithm>
#include <cstddef>

namespace opjudge {

class LaneLimit {
 public:
  explicit LaneLimit(std::size_t most = 1) : most_(most), usual_(std::min(most, at_first)) {}

  // Of judgings that have just begun.
  std::size_t usual() const { return usual_; }
  // Together with those that take long, which are mostly compiling.
  std::size_t highest() const { return is_full_ ? usual_ : most_; }

  // Both are for a judging that has shared the device.
  void note_end(bool had_room) {
    is_full_ = !had_room;
    if (had_room) usual_ = std::min(usual_ + 1, most_);
    if (!had_room && usual_ > at_first) --usual_;
  }
  void note_crowding() {
    is_full_ = true;
    usual_ = std::max<std::size_t>(usual_ / 2, 1);
  }

 private:
  // Sixteen large problems that begin at once all lack memory, and each is then judged alone.
  static constexpr std::size_t at_first = 4;

  std::size_t most_;
  std::size_t usual_;
  bool is_full_ = false;
};

}  // namespace opjudge
