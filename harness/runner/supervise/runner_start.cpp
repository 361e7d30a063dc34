// Starts a runner.
#include "harness/runner/supervise/runner_start.hpp"

#include <fmt/format.h>

#include "harness/runner/messages/messages.hpp"
#include "harness/sandbox/launcher.hpp"
#include "harness/sandbox/policy.hpp"
#include "harness/sandbox/process/forked_child.hpp"

namespace opjudge {
namespace {

// The rest of /proc would show opjudge's command line, and a seed may be on it.
Policy runner_policy(const Launch& launch, const Limits& limits, const fs::path& scratch) {
  Policy policy{.enforced = limits.confined,
                .readable = library_paths(),
                .writable = {scratch, "/dev/null", "/dev/zero", "/proc/self"},
                .file_size = limits.scratch,
                .hidden = limits.hidden_folder};
  policy.readable.insert(policy.readable.end(),
                         {"/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system"});
  policy.readable.insert(policy.readable.end(), launch.readable.begin(), launch.readable.end());
  policy.readable.insert(policy.readable.end(), limits.readable.begin(), limits.readable.end());
  return policy;
}

// A tool must reach into its runner, so the two are confined together. Tools close every descriptor but the
// standard ones, so the socket passes through as standard input.
Strings command_under_tool(const Launch& launch, Policy policy, const fs::path& programs, const Strings& runner) {
  Strings command{"/bin/sh", "-c", R"(exec "$@" <&3)", "sh"};
  for (const Strings& part :
       {launch.tool, Strings{"/bin/sh", "-c", R"(exec "$@" 3<&0 </dev/null)", "sh"}, launch.interpreter, runner})
    command.insert(command.end(), part.begin(), part.end());
  if (!policy.enforced) return command;
  policy.is_for_tool = true;
  policy.readable.insert(policy.readable.end(), {"/sys/bus/pci", "/sys/devices", "/sys/module", programs});
  policy.writable.insert(policy.writable.end(), launch.devices.begin(), launch.devices.end());
  return confined_command(policy, command, Priority::usual, programs.parent_path() / "confine");
}

}  // namespace

Strings runner_environment() {
  Strings variables =
      inherited_variables({"LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "HIP_VISIBLE_DEVICES",
                           "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "MACA_VISIBLE_DEVICES", "MACA_PATH",
                           "HSA_ENABLE_IPC_MODE_LEGACY", "HSA_OVERRIDE_GFX_VERSION", "OPENBLAS_CORETYPE"});
  // An idle pool that spins takes a core from whatever is being timed.
  variables.insert(variables.end(),
                   {"OMP_WAIT_POLICY=passive", "OPENBLAS_THREAD_TIMEOUT=4", "LANG=C.UTF-8", "TMPDIR=."});
  // The C library keeps five stacks of the usual size for the next threads. So it must with the runner's larger
  // ones.
  variables.push_back(fmt::format("GLIBC_TUNABLES=glibc.pthread.stack_cache_size={}", 5 * thread_mapping_bytes));
  return variables;
}

Limits limits_of_runner(const Launch& launch, Limits limits) {
  if (launch.traits.compiles) limits.scratch = Bytes{count_of(limits.scratch) + count_of(mebibytes(1024))};
  return limits;
}

std::unique_ptr<Process> start_runner(const Launch& launch, const Limits& limits, const fs::path& programs,
                                      Command command) {
  const Policy policy = runner_policy(launch, limits, command.folder);
  Policy own_policy = policy;
  own_policy.enforced &= launch.tool.empty();
  Strings& arguments = command.arguments;
  arguments.insert(arguments.begin() + 1, launch.object);
  arguments.insert(arguments.begin(), programs / launch.runner);
  std::ranges::copy(own_policy.to_arguments(), std::back_inserter(arguments));
  Strings environment = runner_environment();
  // Opening an H100 then takes 0.14 s in place of 0.20, and only one runner can do so at a time. A tool needs
  // connections of its own.
  if (launch.tool.empty()) environment.emplace_back("CUDA_DEVICE_MAX_COPY_CONNECTIONS=1");
  command.environment = with_variables(with_variables(environment, limits.environment), launch.environment);
  if (!launch.tool.empty()) {
    arguments = command_under_tool(launch, policy, programs, arguments);
    command.environment.push_back(fmt::format("{}=1", under_tool_variable));
  }
  // A copy, so that nothing that this runner writes is read by another.
  if (!launch.files.empty())
    fs::copy(launch.files, command.folder, fs::copy_options::recursive | fs::copy_options::skip_symlinks);
  if (launch.fork_server.empty() || !launch.tool.empty()) return std::make_unique<Child>(command);
  return std::make_unique<ForkedChild>(launch.fork_server, command);
}

}  // namespace opjudge
