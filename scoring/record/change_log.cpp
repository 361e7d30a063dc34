// The log of changes. Each line is a team, a tab and an operator, or is empty for all. No name holds a control
// character.
#include "scoring/record/change_log.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <fstream>
#include <utility>

#include "base/descriptor.hpp"

namespace opjudge {
namespace {

constexpr const char* change_log_name = ".changes";

// Appending is not atomic over NFS, hence the lock.
void append_to_change_log(const fs::path& results, const std::string& line) {
  const Descriptor log(open((results / change_log_name).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!log || flock(log.get(), LOCK_EX) != 0) return;
  [[maybe_unused]] const ssize_t written = write(log.get(), line.data(), line.size());
}

}  // namespace

void start_change_log(const fs::path& results) { write_atomically(results / change_log_name, ""); }

void note_change(const fs::path& results, const EntryKey& entry) {
  append_to_change_log(results, entry.team + "\t" + entry.operator_name + "\n");
}

void note_change_of_all(const fs::path& results) { append_to_change_log(results, "\n"); }

Changes ChangeReader::take() {
  Changes changes{.all = !std::exchange(has_read_, true)};
  std::ifstream log(results_ / change_log_name, std::ios::binary | std::ios::ate);
  if (!log) {  // someone has deleted it
    start_change_log(results_);
    offset_ = 0;
    return {.all = true};
  }
  const auto size = static_cast<std::uintmax_t>(log.tellg());
  if (changes.all || size < offset_) {
    offset_ = size;
    return {.all = true};
  }
  log.seekg(static_cast<std::streamoff>(offset_));
  for (std::string line; std::getline(log, line) && !log.eof(); offset_ += line.size() + 1) {
    const std::size_t tab = line.find('\t');
    if (tab == std::string::npos) {
      changes.all = true;
    } else {
      changes.entries.insert({line.substr(0, tab), line.substr(tab + 1)});
    }
  }
  return changes;
}

}  // namespace opjudge
