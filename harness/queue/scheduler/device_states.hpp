// Which of a scheduler's devices are in use. Any thread may ask.
#pragma once

#include <mutex>
#include <vector>

#include "harness/judge/device.hpp"

namespace opjudge {

class DeviceStates {
 public:
  enum class State : unsigned char {
    opening,
    working,
    set_aside,  // its speed differs from that of the others of its model
    ended,
  };

  explicit DeviceStates(const std::vector<Device*>& devices);

  State of(const Device& device) const;
  void set(const Device& device, State state);

  // Whether another device of its model is opening or working.
  bool has_stand_in(const Device& device) const;
  // False if it has no stand-in, and so stays as it is.
  bool set_aside(const Device& device);
  // The first device of that one's model that is opening or working, or else itself.
  Device& in_use_for(Device& model) const;

 private:
  struct Listed {
    Device* device;
    State state = State::opening;
  };

  // These need the lock.
  std::size_t index_of(const Device& device) const;
  Device* first_in_use(const std::string& model, const Device* except) const;

  mutable std::mutex mutex_;
  std::vector<Listed> devices_;
};

}  // namespace opjudge
