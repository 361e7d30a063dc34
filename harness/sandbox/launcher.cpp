// opjudge's side of the program `confine`.
#include "harness/sandbox/launcher.hpp"

#include "harness/sandbox/process/capture.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {

Strings confined_command(const Policy& policy, const Strings& arguments, Priority priority,
                         const fs::path& launcher) {
  Strings command = policy.to_arguments();
  command.insert(command.begin(), {launcher, priority == Priority::lowest ? "19" : "0"});
  command.emplace_back("--");
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

const Strings& available_layers() {
  static const Strings layers = [] {
    const Captured probe = run_captured(
        {{layout::launcher(), "--probe"}, inherited_variables({"LD_LIBRARY_PATH"}), layout::share(), {}},
        Seconds{30});
    const bool answered = probe.ending && !probe.ending->signalled && probe.ending->code <= 1;
    return answered ? split(probe.output, '\n') : Strings{};
  }();
  return layers;
}

}  // namespace opjudge
