// Reading and writing whole files.
#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <list>
#include <random>
#include <set>

#include "base/descriptor.hpp"
#include "base/errors.hpp"
#include "base/sha256.hpp"
#include "base/text.hpp"

namespace opjudge {
namespace {

// A file's new content, beside it. It is removed unless it takes the file's place.
class PartialFile {
 public:
  PartialFile(const fs::path& path, std::string_view content, bool will_be_flushed)
      // Machines that share a folder may have equal thread numbers.
      : path_(path),
        partial_(path.parent_path() / fmt::format("{}{}-{:x}", partial_prefix, gettid(), std::random_device()())) {
    Descriptor file(open(partial_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666));
    while (file && !content.empty()) {
      const ssize_t count = write(file.get(), content.data(), content.size());
      if (count < 0 && errno != EINTR) break;
      if (count > 0) content.remove_prefix(static_cast<std::size_t>(count));
    }
    if (!file || !content.empty()) fail();
    if (will_be_flushed) sync_file_range(file.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
    if (!file.close()) fail();
  }
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile() {
    if (!is_in_place_) unlink(partial_.c_str());
  }

  void flush() const {
    const Descriptor file(open(partial_.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW));
    if (!file || fsync(file.get()) != 0) fail();
  }

  void put_in_place() {
    if (rename(partial_.c_str(), path_.c_str()) != 0) fail();
    is_in_place_ = true;
  }

 private:
  [[noreturn]] void fail() const {
    const int cause = errno;
    unlink(partial_.c_str());
    errno = cause;
    throw_errno("cannot write " + path_.string());
  }

  fs::path path_;
  fs::path partial_;
  bool is_in_place_ = false;
};

// A file system that keeps nothing to flush for a folder answers EINVAL.
void flush_folder(const fs::path& folder) {
  const Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!opened || (fsync(opened.get()) != 0 && errno != EINVAL)) throw_errno("cannot flush " + folder.string());
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
  const auto refuse = [&](const std::string& cause) { return InputError(path.string() + ": " + cause); };
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) throw refuse(std::strerror(errno));
  if (!S_ISREG(status.st_mode)) throw refuse("not a regular file");
  std::string content;
  content.reserve(std::min(static_cast<std::size_t>(status.st_size), limit));
  std::array<char, 65536> block;
  while (content.size() <= limit && static_cast<std::size_t>(status.st_size) <= limit) {
    const ssize_t count = read(file.get(), block.data(), block.size());
    if (count == 0) return content;
    if (count < 0 && errno != EINTR) throw refuse(std::strerror(errno));
    if (count > 0) content.append(block.data(), static_cast<std::size_t>(count));
  }
  throw refuse(fmt::format("the file is larger than the limit of {} bytes", limit));
}

std::string read_if_present(const fs::path& path) {
  try {
    return read_file(path);
  } catch (const InputError&) {
    return "";
  }
}

void write_atomically(const fs::path& path, std::string_view content) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  PartialFile(path, content, false).put_in_place();
}

void write_durably(const fs::path& path, std::string_view content) { write_durably({FileToWrite{path, content}}); }

// Each step is taken for all files before the next, so that a journaling file system commits only twice.
void write_durably(const std::vector<FileToWrite>& files) {
  std::set<fs::path> changed_folders;
  std::list<PartialFile> partials;
  for (const auto& [path, content] : files) {
    const fs::path folder = fs::absolute(path).parent_path();
    changed_folders.insert(folder);
    for (fs::path missing = folder; !fs::exists(missing); missing = missing.parent_path())
      changed_folders.insert(missing.parent_path());
    fs::create_directories(folder);
    partials.emplace_back(path, content, true);
  }
  for (const PartialFile& partial : partials) partial.flush();
  for (PartialFile& partial : partials) partial.put_in_place();
  for (const fs::path& folder : changed_folders) flush_folder(folder);
}

bool is_newer_than(const fs::path& path, std::chrono::seconds age) {
  std::error_code absent;
  const fs::file_time_type written = fs::last_write_time(path, absent);
  return !absent && fs::file_time_type::clock::now() - written < age;
}

std::vector<fs::path> visible_children(const fs::path& folder) {
  std::vector<fs::path> children;
  std::error_code absent;
  for (const fs::directory_entry& child : fs::directory_iterator(folder, absent)) {
    if (!child.path().filename().string().starts_with('.')) children.push_back(child.path());
  }
  std::ranges::sort(children);
  return children;
}

std::string path_component(std::string_view text) {
  std::string name = replace_all(replace_all(std::string(text), "%", "%25"), "\\", "%5c");
  name = replace_all(replace_all(printable(name), "\\x", "%"), "/", "%2f");
  if (name.empty()) return "%";
  if (name.starts_with('.')) name.replace(0, 1, "%2e");
  constexpr std::size_t longest = 255;
  if (name.size() <= longest) return name;
  const std::string start = shorten(name, longest - 24);
  return start.substr(0, start.rfind("... (")) + "%%" + sha256_hex(text).substr(0, 16);
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  fs::create_directories(parent);
  std::string pattern = (parent / "XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw_errno("cannot make a folder in " + parent.string());
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace opjudge
