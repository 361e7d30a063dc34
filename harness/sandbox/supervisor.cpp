// Decides the system calls that a runner's seccomp filter hands to the referee.
#include "harness/sandbox/supervisor.hpp"

#include <fmt/format.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <csignal>
#include <cstdlib>
#include <memory>

#include "harness/sandbox/process/process_group.hpp"

namespace opjudge {
namespace {

std::string name_of_call(const seccomp_data& call) {
  const std::unique_ptr<char, decltype(&std::free)> name(seccomp_syscall_resolve_num_arch(call.arch, call.nr),
                                                         std::free);
  return name ? name.get() : fmt::format("number {}", call.nr);
}

}  // namespace

Supervisor::Supervisor(Descriptor listener, pid_t runner, bool starts_processes)
    : listener_(std::move(listener)), runner_(runner), starts_processes_(starts_processes) {}

// Plain children, and signals within the group. SIGCONT would undo the referee's SIGSTOP, also as the signal that a
// child sends when it ends.
bool Supervisor::allows_for_processes(const std::string& call,
                                      std::span<const unsigned long long> arguments) const {
  constexpr std::size_t most_processes = 64;
  if (call == "fork" || call == "vfork" || (call == "clone" && (arguments[0] & ~flags_of_plain_child) == SIGCHLD))
    return members_of(runner_).size() < most_processes;
  if (call != "kill" && call != "tgkill") return false;
  const auto target = static_cast<pid_t>(arguments[0]);
  return target > 0 && getpgid(target) == runner_ && static_cast<int>(arguments[call == "kill" ? 1 : 2]) != SIGCONT;
}

// Nothing that is allowed here depends on the runner's memory, which it could change after the decision.
Supervisor::Decision Supervisor::decide(const std::string& call, pid_t caller,
                                        std::span<const unsigned long long> arguments,
                                        ScratchUsage& scratch) const {
  const auto allow_if = [](bool condition) { return condition ? Decision::allow : Decision::refuse; };
  if (call == "sched_setaffinity") {
    std::error_code absent;
    return allow_if(fs::exists(fmt::format("/proc/{}/task/{}", runner_, static_cast<pid_t>(arguments[0])), absent));
  }
  if (starts_processes_ && allows_for_processes(call, arguments)) return Decision::allow;
  // The referee must be able to list a folder and to clear it away.
  if (call == "mkdir" || call == "mkdirat")
    return allow_if((arguments[call == "mkdir" ? 1 : 2] & S_IRWXU) == S_IRWXU);
  if (contains(Strings{"unlink", "unlinkat", "rmdir", "rename", "renameat", "renameat2"}, call)) {
    scratch.before_removal();
    return Decision::allow;
  }
  // Copying a file sets the copy's mode, and Landlock does not keep that call from files outside the folder.
  if (call == "fchmod") {
    const Descriptor file = scratch.file_of(caller, static_cast<int>(arguments[0]));
    const auto mode = static_cast<mode_t>(arguments[1] & ACCESSPERMS);
    if (file && chmod(fmt::format("/proc/self/fd/{}", file.get()).c_str(), mode) == 0) return Decision::done;
  }
  return Decision::refuse;
}

void Supervisor::answer(ScratchUsage& scratch) {
  seccomp_notif request{};
  if (ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) return;  // a signal has taken the call back
  const std::string call = name_of_call(request.data);
  const Decision decision = decide(call, static_cast<pid_t>(request.pid), request.data.args, scratch);
  seccomp_notif_resp response{.id = request.id};
  if (decision == Decision::allow) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  if (decision == Decision::refuse) {
    // An interpreter's libraries try many calls that they can do without.
    const std::size_t most_named = starts_processes_ ? 1 : 4;
    response.error = -EPERM;
    std::erase(refused_, call);
    refused_.push_back(call);
    if (refused_.size() > most_named) refused_.erase(refused_.begin());
  }
  ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_SEND, &response);
}

std::string Supervisor::refusals() const {
  if (refused_.empty()) return "";
  Strings names = refused_;
  std::ranges::replace(names, std::string("clone"), std::string("clone (as fork makes it)"));
  return fmt::format("confinement had refused its system call{} {}", names.size() > 1 ? "s" : "", join(names));
}

}  // namespace opjudge
