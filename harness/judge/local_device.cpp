// A device of this machine.
#include "harness/judge/local_device.hpp"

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

LocalDevice::LocalDevice(const Backend& backend, int number, Wrapping wrapping)
    : referee_(backend, number, std::move(wrapping)),
      number_(number),
      toolchain_(usable_toolchain({&backend, referee_.facts().architecture})) {}

OperatorParts LocalDevice::parts_of(const Operator& op) const {
  const std::scoped_lock lock(mutex_);
  if (!parts_.contains(op.name)) parts_[op.name] = prepare_operator(op, toolchain_);
  return parts_.at(op.name);
}

void LocalDevice::require_sharing() {
  if (const std::string obstacle = referee_.obstacle_to_sharing(); !obstacle.empty())
    throw Unavailable(obstacle + "; `opjudge run --direct` works there, unranked");
}

}  // namespace opjudge
