// The buffers of one job, and the guards around and inside them.
#pragma once

#include <array>
#include <cstdint>
#include <opjudge/task.hpp>
#include <span>
#include <string>
#include <vector>

#include "datasets/checksum.hpp"
#include "harness/backends/device.hpp"
#include "harness/backends/second_clock.hpp"

namespace opjudge {

// Each buffer has a mapping large enough for every case, and ends as near that mapping's end as alignment allows.
// So a stray access meets a guard band or no memory at all.
class Workspace {
 public:
  enum class Kind : unsigned char { own, shared };

  struct Options {
    bool returned_outputs = false;  // these may lie in any buffer, so the task keeps its own copy of the inputs
    bool movable_buffers = false;   // their mappings have room for move_buffers()
    std::size_t pool_bytes = 0;  // of one more mapping, after the buffers', which is the runner's to allocate from
  };

  Workspace(const std::vector<Plan>& plans, Kind kind) : Workspace(plans, kind, Options{}) {}
  Workspace(const std::vector<Plan>& plans, Kind kind, const Options& options);

  const std::vector<device::Mapping>& mappings() const { return mappings_; }
  const std::vector<Buffer>& buffers() const { return buffers_; }  // as they were last laid out
  Role role(std::size_t index) const { return buffers_[index].role; }
  bool is_pool(std::size_t mapping) const { return mapping >= buffers_.size(); }
  bool is_writable(std::size_t mapping) const {
    return options_.returned_outputs || is_pool(mapping) || role(mapping) != Role::input;
  }
  std::size_t pool_bytes() const { return options_.pool_bytes; }

  bool has_movable_buffers() const { return options_.movable_buffers; }
  // While this is on, the buffers lie at other addresses. Only for those that are movable.
  void move_buffers(bool is_on) { are_buffers_moved_ = is_on; }
  // Points the trial at its buffers, and fills the outputs with garbage.
  void lay_out(const Plan& plan, Trial& trial);
  // Once the inputs are filled: paints the guard bands, and remembers the inputs.
  void seal(Trial& trial);
  // What the call changed that it had no right to; empty if nothing.
  std::string illegal_write() const;
  device::SecondClock::Samples samples() const { return {sample_without(Role::output), output_sample()}; }
  // What the second clock would find in the sample of the outputs now.
  std::uint64_t sample_digest(std::span<const device::OutputPlace> returned) const;
  // Equal on two back ends if, for the same trial, the inputs (or the outputs) are.
  std::uint64_t digest(bool inputs) const;

 private:
  device::WordSample sample_without(Role left_out) const;
  device::OutputSample output_sample() const;

  Options options_;
  bool are_buffers_moved_ = false;
  std::vector<device::Mapping> mappings_;
  std::vector<Buffer> buffers_;
  std::array<std::byte*, max_call_buffers> starts_{};
  std::array<std::uint64_t, max_call_buffers> checksums_{};
  std::vector<Scratch<std::byte>> originals_;
  Random secret_;
  Checksum checksum_;
};

std::size_t total_bytes(const Plan& plan);
// What its buffers take besides, if they are movable.
std::size_t room_to_move(const Plan& plan);
// With room for a submission's scratch memory and for the check's.
std::size_t memory_needed(const Plan& plan);
// What a submission must leave free for the checks.
std::size_t spare_for(const std::vector<Plan>& plans);

}  // namespace opjudge
