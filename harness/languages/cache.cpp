// Keeps the cache within its size. An object that vanished under a judging would count against a team. So each
// process locks a range of one file: from the time, in milliseconds, since which it needs what has been used.
#include "harness/languages/cache.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/errors.hpp"
#include "harness/sandbox/process/layout.hpp"
#include "harness/sandbox/process/work_folder.hpp"

namespace opjudge::cache {
namespace {

std::mutex hold_mutex;
Descriptor held;

// A file's time may lag by a tick of the system's clock.
off_t offset_of(FileClock::time_point time) {
  constexpr std::chrono::milliseconds tick{20};
  const auto since_epoch = FileClock::to_sys(time - tick).time_since_epoch();
  return std::max<off_t>(std::chrono::floor<std::chrono::milliseconds>(since_epoch).count(), 1);
}

// A length of 0 reaches to the end.
bool lock_range(const Descriptor& file, int command, short kind, off_t start, off_t length) {
  struct flock range{.l_type = kind, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
  return TEMP_FAILURE_RETRY(fcntl(file.get(), command, &range)) == 0;
}

Descriptor open_holds() {
  fs::create_directories(layout::cache());
  Descriptor file(open((layout::cache() / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file) throw_errno("cannot use the cache in " + layout::cache().string());
  return file;
}

off_t start_of_earliest_hold(const Descriptor& file) {
  off_t earliest = std::numeric_limits<off_t>::max();
  while (earliest > 1) {
    struct flock range{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 1, .l_len = earliest - 1};
    if (fcntl(file.get(), F_OFD_GETLK, &range) != 0) return 1;
    if (range.l_type == F_UNLCK) break;
    earliest = range.l_start;
  }
  return earliest;
}

struct Item {
  fs::file_time_type used = fs::file_time_type::min();
  std::uint64_t bytes = 0;
  std::vector<fs::path> files;  // an object goes together with its log, and before it
};

std::uintmax_t size_of(const fs::path& path, std::error_code& gone) {
  if (!fs::is_directory(path, gone)) return fs::file_size(path, gone);
  std::uintmax_t bytes = 0;
  for (fs::recursive_directory_iterator item(path, gone), end; !gone && item != end; item.increment(gone))
    bytes += item->is_regular_file(gone) ? item->file_size(gone) : 0;
  return bytes;
}

std::vector<Item> items() {
  std::map<std::string, Item> by_name;
  for (const char* part : {"objects", "problems", "python", "rates", "reference", "results"}) {
    for (const fs::path& file : visible_children(layout::cache() / part)) {
      std::error_code gone;
      const std::uintmax_t bytes = size_of(file, gone);
      if (gone) continue;
      Item& item = by_name[file.stem()];
      item.used = std::max(item.used, fs::last_write_time(file, gone));
      item.bytes += bytes;
      item.files.insert(item.files.begin(), file);
    }
  }
  std::vector<Item> all;
  all.reserve(by_name.size());
  for (auto& [name, item] : by_name) all.push_back(std::move(item));
  return all;
}

// It may have been used since it was listed.
bool is_held(const Item& item, off_t earliest_hold) {
  return std::ranges::any_of(item.files, [&](const fs::path& file) {
    std::error_code gone;
    const auto used = FileClock::to_sys(fs::last_write_time(file, gone)).time_since_epoch();
    return !gone && std::chrono::floor<std::chrono::milliseconds>(used).count() >= earliest_hold;
  });
}

}  // namespace

Bytes limit() {
  const char* wish = std::getenv("OPJUDGE_CACHE_LIMIT");
  try {
    return wish != nullptr ? parse_bytes(wish) : mebibytes(5120);
  } catch (const InputError& error) {
    throw InputError(std::string("OPJUDGE_CACHE_LIMIT: ") + error.what());
  }
}

Bytes size() {
  std::uint64_t total = 0;
  for (const Item& item : items()) total += item.bytes;
  return Bytes{total};
}

void hold() {
  const std::scoped_lock lock(hold_mutex);
  if (held) return;
  limit();
  held = open_holds();
  if (!lock_range(held, F_OFD_SETLKW, F_RDLCK, offset_of(FileClock::now()), 0))
    throw_errno("cannot use the cache in " + layout::cache().string());
}

// The lock on the first byte keeps the file from being removed between the two steps.
bool mark_as_used(const fs::path& file) {
  const Descriptor holds = open_holds();
  lock_range(holds, F_OFD_SETLKW, F_RDLCK, 0, 1);
  std::error_code failure;  // it may be another user's
  fs::last_write_time(file, FileClock::now(), failure);
  return fs::exists(file, failure);
}

void release_before(FileClock::time_point time) {
  static Clock::time_point not_before;
  const std::scoped_lock lock(hold_mutex);
  if (!held) return;
  lock_range(held, F_OFD_SETLK, F_UNLCK, 0, offset_of(time));
  const Clock::time_point start = Clock::now();
  if (start < not_before) return;
  trim_to(limit());
  not_before = start + 10 * (Clock::now() - start);
}

void release() {
  const std::scoped_lock lock(hold_mutex);
  if (!held) return;
  held.close();
  trim_to(limit());
}

bool trim_to(Bytes most) {
  std::vector<Item> all = items();
  std::uint64_t total = 0;
  for (const Item& item : all) total += item.bytes + 1;
  std::ranges::sort(all, {}, &Item::used);
  const Descriptor holds = open_holds();
  for (const Item& item : all) {
    if (total <= count_of(most)) break;
    lock_range(holds, F_OFD_SETLKW, F_WRLCK, 0, 1);
    if (!is_held(item, start_of_earliest_hold(holds))) {
      for (const fs::path& file : item.files) fs::remove_all(file);
      total -= item.bytes + 1;
    }
    lock_range(holds, F_OFD_SETLK, F_UNLCK, 0, 1);
  }
  if (most == Bytes{}) const WorkFolder sweeps_the_others;
  return total <= count_of(most);
}

}  // namespace opjudge::cache
