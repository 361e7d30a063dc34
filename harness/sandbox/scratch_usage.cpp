// Measures the disk space that a runner holds through its scratch folder.
#include "harness/sandbox/scratch_usage.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <functional>
#include <sstream>

#include "base/text.hpp"
#include "harness/sandbox/process/process_group.hpp"

namespace opjudge {
namespace {

constexpr std::uint64_t least_bytes_per_file = 65536;
constexpr std::size_t most_handles = 256;
constexpr int deepest_folder = 32;

// Returns false if a part of the folder cannot be listed. The runner may be removing files meanwhile.
bool visit_files(const fs::path& folder, const std::function<void(const fs::path&, const struct stat&)>& visit,
                 int depth = 0) {
  std::error_code failure;
  for (fs::directory_iterator file(folder, failure), end; !failure && file != end; file.increment(failure)) {
    struct stat state{};
    if (lstat(file->path().c_str(), &state) != 0) {
      if (errno == ENOENT || errno == ENOTDIR) continue;
      return false;
    }
    visit(file->path(), state);
    if (S_ISDIR(state.st_mode) && (depth == deepest_folder || !visit_files(file->path(), visit, depth + 1)))
      return false;
  }
  return !failure || failure == std::errc::no_such_file_or_directory || failure == std::errc::not_a_directory;
}

// /proc shows nothing of a process's files through a main thread that has ended before the others.
fs::path living_thread(const fs::path& process) {
  std::error_code ended;
  if (!fs::read_symlink(process / "cwd", ended).empty()) return process;
  for (const fs::path& thread : visible_children(process / "task")) {
    if (!fs::read_symlink(thread / "cwd", ended).empty()) return thread;
  }
  return process;
}

fs::path proc_folder(pid_t process) { return "/proc/" + std::to_string(process); }

std::uint64_t size_in(const struct stat& state) { return static_cast<std::uint64_t>(state.st_size); }

}  // namespace

ScratchUsage::ScratchUsage(pid_t runner, fs::path folder, bool starts_processes)
    : runner_(runner), folder_(std::move(folder)), starts_processes_(starts_processes) {}

// In a mount namespace the runner's paths begin differently, but the folder's own name is random.
bool ScratchUsage::is_inside(std::string_view path) const {
  return contains(path, "/" + folder_.filename().string() + "/");
}

// It is opened before it is examined, since another thread of the runner could swap the descriptor.
Descriptor ScratchUsage::file_of(pid_t thread, int descriptor) const {
  Descriptor file(open((proc_folder(thread) / "fd" / std::to_string(descriptor)).c_str(), O_PATH | O_CLOEXEC));
  const fs::path link = "/proc/self/fd/" + std::to_string(file.get());
  std::error_code closed;
  const bool inside = fs::is_regular_file(link, closed) && is_inside(fs::read_symlink(link, closed).native());
  return inside ? std::move(file) : Descriptor();
}

std::map<ino_t, ScratchUsage::OpenFile> ScratchUsage::open_files() const {
  std::map<ino_t, OpenFile> files;
  for (const pid_t process : starts_processes_ ? members_of(runner_) : std::vector{runner_})
    add_open_files(process, files);
  return files;
}

// Descriptors come first: a file that is being mapped and then closed is seen in one of the two lists.
void ScratchUsage::add_open_files(pid_t process, std::map<ino_t, OpenFile>& files) const {
  const fs::path thread = living_thread(proc_folder(process));
  for (const fs::path& link : visible_children(thread / "fd")) {
    std::error_code unreadable;
    const fs::path target = fs::read_symlink(link, unreadable);
    // Only the runner's own folders can make a path too long to read.
    const bool ours = unreadable == std::errc::filename_too_long || is_inside(target.native());
    if (struct stat state{}; ours && stat(link.c_str(), &state) == 0)
      files[state.st_ino] = {state.st_nlink == 0, size_in(state)};
  }
  for (const std::string& line : split(read_if_present(thread / "maps"), '\n')) {
    if (!is_inside(line)) continue;
    std::string skipped;  // addresses, rights, offset and device
    ino_t inode = 0;
    std::istringstream(line) >> skipped >> skipped >> skipped >> skipped >> inode;
    files.try_emplace(inode, OpenFile{line.ends_with(" (deleted)"), std::nullopt});
  }
}

void ScratchUsage::before_removal() {
  has_removed_ = true;
  const std::map<ino_t, OpenFile> in_use = open_files();
  std::erase_if(handles_, [&](const auto& handle) { return !in_use.contains(handle.first); });
  if (in_use.empty()) return;
  visit_files(folder_, [&](const fs::path& file, const struct stat& listed) {
    if (!in_use.contains(listed.st_ino) || handles_.size() == most_handles) return;
    Descriptor handle(open(file.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    if (struct stat opened{}; fstat(handle.get(), &opened) == 0) handles_[opened.st_ino] = std::move(handle);
  });
}

std::optional<std::uint64_t> ScratchUsage::bytes() const {
  std::uint64_t total = 0;
  const auto add = [&](std::uint64_t size) { total += std::max(size, least_bytes_per_file); };
  if (!visit_files(folder_, [&](const fs::path&, const struct stat& state) { add(size_in(state)); }))
    return std::nullopt;
  if (!has_removed_) return total;
  for (const auto& [inode, file] : open_files()) {
    if (!file.removed) continue;
    const auto handle = handles_.find(inode);
    struct stat state{};
    if (!file.size && (handle == handles_.end() || fstat(handle->second.get(), &state) != 0)) return std::nullopt;
    add(file.size.value_or(size_in(state)));
  }
  return total;
}

}  // namespace opjudge
