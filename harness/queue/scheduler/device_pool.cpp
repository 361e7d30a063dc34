// This machine's devices.
#include "harness/queue/scheduler/device_pool.hpp"

#include <fmt/format.h>

namespace opjudge {

Device* DevicePool::open(const Backend& backend, int number, Opened& into) const {
  try {
    return into.devices.emplace_back(choice_.open(backend, number)).get();
  } catch (const Unavailable& cause) {
    if (into.devices.empty()) {
      into.obstacle = cause.what();
    } else {
      observer_.warn(fmt::format("device {} is left out: {}", number, cause.what()));
    }
    return nullptr;
  }
}

DevicePool::Opened& DevicePool::opened(const Backend& backend) {
  if (const auto known = backends_.find(&backend); known != backends_.end()) return known->second;
  Opened found;
  int& count = counts_.try_emplace(&backend, 1).first->second;
  int number = choice_.number.value_or(0);
  const Device* first = open(backend, number, found);
  while (first == nullptr && !choice_.number && ++number < count) first = open(backend, number, found);
  if (first != nullptr) {
    found.obstacle.clear();
    found.models = {found.devices.front().get()};
    count = static_cast<int>(first->all_devices().size());
  }
  while (first != nullptr && !choice_.number && ++number < count) {
    const std::string model = printable(first->all_devices()[static_cast<std::size_t>(number)].name);
    if (std::ranges::count(found.models, model, &Device::model) > 0) {
      found.unopened.push_back(number);
    } else if (Device* device = open(backend, number, found)) {
      found.models.push_back(device);
    }
  }
  return backends_[&backend] = std::move(found);
}

const std::vector<Device*>& DevicePool::models(const Backend& backend) { return opened(backend).models; }

const std::string& DevicePool::obstacle(const Backend& backend) { return opened(backend).obstacle; }

Device* DevicePool::of_model(const Backend& backend, const std::string& model) {
  const std::vector<Device*>& candidates = models(backend);
  const auto found = std::ranges::find(candidates, model, &Device::model);
  return found != candidates.end() ? *found : nullptr;
}

std::vector<Device*> DevicePool::all(const Backend& backend) {
  Opened& known = opened(backend);
  for (const int number : std::exchange(known.unopened, {})) open(backend, number, known);
  std::vector<Device*> devices(known.devices.size());
  std::ranges::transform(known.devices, devices.begin(), &std::unique_ptr<Device>::get);
  return devices;
}

}  // namespace opjudge
