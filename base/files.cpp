// Reading and writing whole files.
#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <random>

#include "base/descriptor.hpp"
#include "base/errors.hpp"
#include "base/sha256.hpp"
#include "base/text.hpp"

namespace opjudge {
namespace {

void replace_file(const fs::path& path, std::string_view content, bool flush) {
  // Machines that share a folder may have equal thread numbers.
  const fs::path partial =
      path.parent_path() / fmt::format("{}{}-{:x}", partial_prefix, gettid(), std::random_device()());
  Descriptor file(open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666));
  while (file && !content.empty()) {
    const ssize_t count = write(file.get(), content.data(), content.size());
    if (count < 0 && errno != EINTR) break;
    if (count > 0) content.remove_prefix(static_cast<std::size_t>(count));
  }
  if (!file || !content.empty() || (flush && fsync(file.get()) != 0) || !file.close() ||
      rename(partial.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    unlink(partial.c_str());
    errno = cause;
    throw_errno("cannot write " + path.string());
  }
}

// A file system that keeps nothing to flush for a folder answers EINVAL.
void flush_folder(const fs::path& folder) {
  const Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!opened || (fsync(opened.get()) != 0 && errno != EINVAL)) throw_errno("cannot flush " + folder.string());
}

void create_durably(const fs::path& folder) {
  if (fs::exists(folder)) return;
  create_durably(folder.parent_path());
  fs::create_directory(folder);
  flush_folder(folder.parent_path());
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
  replace_file(path, content, false);
}

void write_durably(const fs::path& path, std::string_view content) {
  const fs::path folder = fs::absolute(path).parent_path();
  create_durably(folder);
  replace_file(path, content, true);
  flush_folder(folder);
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
