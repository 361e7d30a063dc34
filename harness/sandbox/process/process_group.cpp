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

// The fields of proc_pid_stat(5) from the state on, or nothing if it has gone. They follow its name, which it may
// have filled with anything.
std::string status_in(const std::string& folder) {
  const std::string line = read_if_present(folder + "/stat");
  return line.empty() ? line : line.substr(line.rfind(')') + 2);
}

std::string letters_of_threads(pid_t process) {
  const std::string threads = "/proc/" + std::to_string(process) + "/task/";
  std::string letters;
  for (const pid_t thread : numbers_in(threads))
    letters += status_in(threads + std::to_string(thread)).substr(0, 1);
  return letters;
}

}  // namespace

std::vector<pid_t> members_of(pid_t group) {
  std::vector<pid_t> members = numbers_in("/proc");
  std::erase_if(members, [&](pid_t process) { return getpgid(process) != group; });
  return members;
}

ProcessState state_of(pid_t process) {
  const std::string letters = letters_of_threads(process);
  if (letters.find_first_not_of("DZXT") != std::string::npos) return ProcessState::running;
  if (contains(letters, "D")) return ProcessState::blocked;
  return contains(letters, "T") ? ProcessState::stopped : ProcessState::ended;
}

void stop_group(pid_t group) {
  kill(-group, SIGSTOP);
  const auto deadline = Clock::now() + Seconds{0.02};
  while (state_of(group) < ProcessState::stopped && Clock::now() < deadline)
    std::this_thread::sleep_for(Microseconds{100});
}

GroupLoad load_of(pid_t group) {
  constexpr std::size_t first_time = 11;  // utime, stime, cutime and cstime, in clock ticks
  constexpr std::size_t end_of_times = 15;
  const Seconds tick{1.0 / static_cast<double>(sysconf(_SC_CLK_TCK))};
  GroupLoad load;
  for (const pid_t member : members_of(group)) {
    const Strings fields = split(status_in("/proc/" + std::to_string(member)), ' ');
    for (std::size_t field = first_time; field < std::min(end_of_times, fields.size()); ++field)
      load.processor_time += std::strtod(fields[field].c_str(), nullptr) * tick;
    load.wants_a_core = load.wants_a_core || contains(letters_of_threads(member), "R");
  }
  return load;
}

}  // namespace opjudge
