// A fixture that sets up single trials of an operator on the back end under test.
#include "tests/operators/on_device.hpp"

#include "harness/referee/cross_check.hpp"
#include "harness/referee/plugin.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge::testing {

FilledTrial::FilledTrial(const std::string& op, const std::string& variant, const Case& subject,
                         const std::string& seed)
    : task(load_plugin(layout::backend(tested_backend()) / (op + ".plugin.so"), variant)),
      plan(task->plan(subject)),
      trial(make_trial(seed, variant, subject, 0)),
      workspace({plan}, Workspace::Kind::own) {
  static const Catalogue catalogue;
  trial.tolerance = catalogue.at(op).tolerance;
  workspace.lay_out(plan, trial);
  task->fill(trial);
  workspace.seal(trial);
}

void FilledTrial::solve() {
  const HostBuffers truth = oracle_outputs(*task, plan, trial);
  for (std::size_t i = 0; i < truth.size(); ++i) copy_bytes(trial.buffers[i], truth[i].data(), truth[i].size());
}

std::vector<std::byte> FilledTrial::bytes(std::size_t buffer) const {
  return to_host(static_cast<const std::byte*>(trial.buffers[buffer]), plan.buffers[buffer].bytes);
}

void OnDevice::SetUp() {
  try {
    device::choose(device::list(), "0");
    device::open();
  } catch (const Unavailable& cause) {
    GTEST_SKIP() << cause.what();
  }
}

}  // namespace opjudge::testing
