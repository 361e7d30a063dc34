// A device of this machine.
#include "harness/judge/local_device.hpp"

#include "harness/judge/task_code.hpp"
#include "harness/languages/cache.hpp"

namespace opjudge {
namespace {

const Toolchain& usable_toolchain(const Target& target) {
  try {
    return find_toolchain(target);
  } catch (const Unavailable& cause) {
    throw UnusableBackend(*target.backend, cause.what());
  }
}

}  // namespace

LocalDevice::LocalDevice(const Backend& backend, int number)
    : referee_(backend, number),
      number_(number),
      toolchain_(usable_toolchain({&backend, referee_.facts().architecture})) {}

Sources LocalDevice::reference_source(const Operator& op) const {
  return task_code_of(op).reference_source(op, toolchain_);
}

std::string LocalDevice::checks_digest(const Operator& op) const { return task_code_of(op).checks_digest(op); }

OperatorParts LocalDevice::parts_of(const Operator& op) const {
  const std::string key = op.folder.string() + op.digest;
  const std::scoped_lock lock(mutex_);
  const auto is_still_cached = [&](const OperatorParts& parts) {
    return op.built_in || !parts.reference ||
           (cache::mark_as_used(parts.plugin) && cache::mark_as_used(parts.reference->object));
  };
  if (!parts_.contains(key) || !is_still_cached(parts_.at(key)))
    parts_[key] = task_code_of(op).build(op, toolchain_);
  return parts_.at(key);
}

std::unique_ptr<Device> LocalDevice::another() const {
  return std::unique_ptr<Device>(new LocalDevice(referee_.another(), number_, toolchain_));
}

void LocalDevice::require_sharing() {
  if (const std::string obstacle = referee_.obstacle_to_sharing(); !obstacle.empty())
    throw Unavailable(obstacle + "; run's flag --direct works there, unranked");
}

}  // namespace opjudge
