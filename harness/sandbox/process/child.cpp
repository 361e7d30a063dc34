// A child process, started from an argument vector and never left running.
#include "harness/sandbox/process/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "base/errors.hpp"

namespace opjudge {
namespace {

std::vector<char*> pointers_to(const Strings& strings) {
  std::vector<char*> pointers;
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

struct SpawnSettings {
  posix_spawn_file_actions_t actions{};
  posix_spawnattr_t attributes{};

  SpawnSettings() {
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
  }
  SpawnSettings(const SpawnSettings&) = delete;
  SpawnSettings& operator=(const SpawnSettings&) = delete;
  ~SpawnSettings() {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  }
};

const char* explain_signal(int number) {
  switch (number) {
    case SIGSEGV:
      return "an invalid address, a write to an input, or a stack overflow";
    case SIGABRT:
      return "abort or a failed assertion";
    case SIGFPE:
      return "an integer division by zero";
    case SIGXFSZ:
      return "a file larger than its scratch folder may be";
    default:
      return strsignal(number);
  }
}

}  // namespace

Ending Ending::of(int wait_status) {
  return {WIFSIGNALED(wait_status), WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : WEXITSTATUS(wait_status)};
}

std::string Ending::describe() const {
  if (!signalled) return fmt::format("exited with status {}", code);
  const char* name = sigabbrev_np(code);
  return fmt::format("was killed by SIG{} ({})", name != nullptr ? name : std::to_string(code),
                     explain_signal(code));
}

Child::Child(const Command& command) {
  SpawnSettings settings;
  // By way of high numbers, so that placing one descriptor cannot overwrite the source of another.
  std::vector<Descriptor> copies;
  int next = 1;
  for (const int descriptor : command.descriptors) {
    copies.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, 16));
    if (!copies.back()) throw_errno("cannot start " + command.arguments.at(0));
    posix_spawn_file_actions_adddup2(&settings.actions, copies.back().get(), next++);
  }
  posix_spawn_file_actions_addopen(&settings.actions, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&settings.actions, next);
  if (!command.folder.empty()) posix_spawn_file_actions_addchdir_np(&settings.actions, command.folder.c_str());
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&settings.attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&settings.attributes, &signals);
  // SETSID also takes away the terminal.
  posix_spawnattr_setflags(&settings.attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  const std::vector<char*> arguments = pointers_to(command.arguments);
  const std::vector<char*> environment = pointers_to(command.environment);
  errno = posix_spawn(&id_, arguments[0], &settings.actions, &settings.attributes, arguments.data(),
                      environment.data());
  if (errno != 0) throw_errno("cannot start " + command.arguments[0]);
}

std::optional<Ending> Child::wait_for(Seconds limit) {
  const auto deadline = Clock::now() + limit;
  for (Microseconds pause{50}; !ending_; pause = std::min(2 * pause, Microseconds{5000})) {
    siginfo_t state{};
    // Left unreaped, the child keeps its group's number from being reused before the group is killed.
    waitid(P_PID, static_cast<id_t>(id_), &state, WEXITED | WNOHANG | WNOWAIT);
    if (state.si_pid != 0) return kill();
    if (Clock::now() >= deadline) break;
    std::this_thread::sleep_for(pause);
  }
  return ending_;
}

Ending Child::kill() noexcept {
  if (ending_) return *ending_;
  ::kill(-id_, SIGKILL);
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  return ending_.emplace(Ending::of(status));
}

std::pair<Descriptor, Descriptor> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::pair<Descriptor, Descriptor> make_socket_pair(int type) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()) != 0) throw_errno("cannot make a socket pair");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Strings inherited_variables(const Strings& names) {
  Strings variables;
  for (const std::string& name : names) {
    if (const char* value = std::getenv(name.c_str())) variables.push_back(name + "=" + value);
  }
  return variables;
}

Strings whole_environment() {
  Strings variables;
  for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
  return variables;
}

Strings with_variables(Strings variables, const Strings& more) {
  for (const std::string& variable : more) {
    const std::string name = variable.substr(0, variable.find('=') + 1);
    std::erase_if(variables, [&](const std::string& other) { return other.starts_with(name); });
    variables.push_back(variable);
  }
  return variables;
}

fs::path find_program(const std::string& name) {
  const auto runnable = [](const fs::path& path) {
    return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path);
  };
  if (contains(name, "/")) return runnable(name) ? fs::absolute(name) : fs::path{};
  const char* search = std::getenv("PATH");
  for (const fs::path folder : split(search != nullptr ? search : "/usr/bin:/bin", ':')) {
    if (folder.is_absolute() && runnable(folder / name)) return folder / name;
  }
  return {};
}

void die_with_parent() {
  const pid_t parent = getppid();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
}

}  // namespace opjudge
