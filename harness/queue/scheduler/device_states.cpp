// Which of a scheduler's devices are in use.
#include "harness/queue/scheduler/device_states.hpp"

namespace opjudge {

DeviceStates::DeviceStates(const std::vector<Device*>& devices) {
  for (Device* device : devices) devices_.push_back({device});
}

std::size_t DeviceStates::index_of(const Device& device) const {
  return static_cast<std::size_t>(std::ranges::find(devices_, &device, &Listed::device) - devices_.begin());
}

Device* DeviceStates::first_in_use(const std::string& model, const Device* except) const {
  for (const auto& [device, state] : devices_) {
    const bool is_in_use = state == State::opening || state == State::working;
    if (is_in_use && device != except && device->model() == model) return device;
  }
  return nullptr;
}

DeviceStates::State DeviceStates::of(const Device& device) const {
  const std::scoped_lock lock(mutex_);
  return devices_.at(index_of(device)).state;
}

void DeviceStates::set(const Device& device, State state) {
  const std::scoped_lock lock(mutex_);
  devices_.at(index_of(device)).state = state;
}

bool DeviceStates::has_stand_in(const Device& device) const {
  const std::scoped_lock lock(mutex_);
  return first_in_use(device.model(), &device) != nullptr;
}

bool DeviceStates::set_aside(const Device& device) {
  const std::scoped_lock lock(mutex_);
  if (first_in_use(device.model(), &device) == nullptr) return false;
  State& state = devices_.at(index_of(device)).state;
  if (state == State::working) state = State::set_aside;
  return true;
}

Device& DeviceStates::in_use_for(Device& model) const {
  const std::scoped_lock lock(mutex_);
  Device* found = first_in_use(model.model(), nullptr);
  return found != nullptr ? *found : model;
}

}  // namespace opjudge
