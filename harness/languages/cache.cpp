// Keeps the cache within its size. An object that vanished under a batch would count against a team, hence the
// lock.
#include "harness/languages/cache.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/errors.hpp"
#include "base/file_lock.hpp"
#include "harness/sandbox/process/layout.hpp"
#include "harness/sandbox/process/work_folder.hpp"

namespace opjudge::cache {
namespace {

Descriptor held;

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
  for (const char* part : {"objects", "python", "reference", "results"}) {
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
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (held) return;
  limit();
  fs::create_directories(layout::cache());
  held = Descriptor(open((layout::cache() / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!held || flock(held.get(), LOCK_SH) != 0) throw_errno("cannot use the cache in " + layout::cache().string());
}

void release() {
  if (!held) return;
  held.close();
  trim_to(limit());
}

bool trim_to(Bytes most) {
  const Descriptor alone = lock_file(layout::cache() / "lock", false);
  if (!alone) return false;
  std::vector<Item> all = items();
  std::ranges::sort(all, std::greater(), &Item::used);
  std::uint64_t kept = 0;
  for (const Item& item : all) {
    kept += item.bytes + 1;
    if (kept <= count_of(most)) continue;
    for (const fs::path& file : item.files) fs::remove_all(file);
  }
  if (most == Bytes{}) const WorkFolder sweeps_the_others;
  return true;
}

}  // namespace opjudge::cache
