// Looks at the processes of a group through /proc.
#include "harness/sandbox/process/process_group.hpp"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <thread>

#include "base/files.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace opjudge {
namespace {

// This runs after every call of a submission, and std::filesystem takes several times as long.
std::vector<pid_t> numbers_in(const std::string& folder) {
  const auto close_listing = [](DIR* listing) { closedir(listing); };
  const std::unique_ptr<DIR, decltype(close_listing)> listing(opendir(folder.c_str()));
  std::vector<pid_t> numbers;
  while (const dirent* item = listing ? readdir(listing.get()) : nullptr) {
    if (const long number = std::strtol(item->d_name, nullptr, 10); number > 0)
      numbers.push_back(static_cast<pid_t>(number));
  }
  return numbers;
}

}  // namespace

std::vector<pid_t> members_of(pid_t group) {
  std::vector<pid_t> members = numbers_in("/proc");
  std::erase_if(members, [&](pid_t process) { return getpgid(process) != group; });
  return members;
}

ProcessState state_of(pid_t process) {
  const std::string threads = "/proc/" + std::to_string(process) + "/task/";
  ProcessState state = ProcessState::ended;
  for (const pid_t thread : numbers_in(threads)) {
    // The letter follows the thread's name, which it may have filled with anything.
    const std::string line = read_if_present(threads + std::to_string(thread) + "/stat");
    const std::string letter = line.empty() ? "X" : line.substr(line.rfind(')') + 2, 1);
    if (!contains("ZX", letter))
      state = std::min(state, letter == "T" ? ProcessState::stopped : ProcessState::running);
  }
  return state;
}

// A parent that is inside vfork never shows as stopped.
void stop_group(pid_t group) {
  kill(-group, SIGSTOP);
  const auto deadline = Clock::now() + Seconds{0.02};
  while (state_of(group) == ProcessState::running && Clock::now() < deadline)
    std::this_thread::sleep_for(Microseconds{100});
}

double share_of_a_core() {
  // The fourth field is "running/all", and counts the reader.
  const Strings fields = split(read_if_present("/proc/loadavg"), ' ');
  const double running = fields.size() > 3 ? std::strtod(fields[3].c_str(), nullptr) - 1 : 0;
  return std::clamp(std::thread::hardware_concurrency() / std::max(running, 1.0), 1.0 / 3, 1.0);
}

}  // namespace opjudge
