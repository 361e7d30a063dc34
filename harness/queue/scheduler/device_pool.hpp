// This machine's devices. A back end's are opened when they are first asked for.
#pragma once

#include <map>
#include <optional>

#include "harness/judge/local_device.hpp"
#include "harness/judge/observer.hpp"

namespace opjudge {

struct DeviceChoice {
  std::optional<int> number;  // empty for all
  DeviceOpener open = open_local_device;
};

// For one thread, which must outlive the devices: their referees end with the thread that has started them.
class DevicePool {
 public:
  DevicePool(DeviceChoice choice, Observer& observer) : choice_(std::move(choice)), observer_(observer) {}

  // One device of each model, which is enough to tell what is due. Empty if the back end cannot be used.
  const std::vector<Device*>& models(const Backend& backend);
  // Null if this machine has none.
  Device* of_model(const Backend& backend, const std::string& model);
  std::vector<Device*> all(const Backend& backend);
  // Why the back end cannot be used; empty if it can.
  const std::string& obstacle(const Backend& backend);

  // The next question opens its devices anew.
  void close(const Backend& backend) { backends_.erase(&backend); }

 private:
  struct Opened {
    std::vector<std::unique_ptr<Device>> devices;
    std::vector<Device*> models;
    std::vector<int> unopened;  // the numbers of further devices of those models
    std::string obstacle;
  };

  Opened& opened(const Backend& backend);
  Device* open(const Backend& backend, int number, Opened& into) const;

  DeviceChoice choice_;
  Observer& observer_;
  std::map<const Backend*, Opened> backends_;
  std::map<const Backend*, int> counts_;  // as last seen, so that the others are found when the first is lost
};

}  // namespace opjudge
