// Reading and writing whole files.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace opjudge {

namespace fs = std::filesystem;

// Throws InputError for anything but a readable regular file of at most `limit` bytes.
std::string read_file(const fs::path& path, std::size_t limit = std::size_t{1} << 30U);

// The file, or nothing if it cannot be read. For /proc and /sys.
std::string read_if_present(const fs::path& path);

// Whether the file exists, and was last written less than that long ago.
bool is_newer_than(const fs::path& path, std::chrono::seconds age);

// Readers see the old content or the new, never a part. Makes the folder if need be.
void write_atomically(const fs::path& path, std::string_view content);
// The same, and the file and its folders are on the disk when it returns.
void write_durably(const fs::path& path, std::string_view content);

struct FileToWrite {
  fs::path path;
  std::string_view content;
};
// They appear in this order.
void write_durably(const std::vector<FileToWrite>& files);
inline constexpr std::string_view partial_prefix = ".partial-";  // of what a writer that is killed leaves behind

// A folder's entries in order of name, without the hidden ones. Empty if there is no such folder.
std::vector<fs::path> visible_children(const fs::path& folder);

// Any text as one visible path component: what would leave the folder or harm a listing becomes %XX.
std::string path_component(std::string_view text);

// A private folder that is removed with its owner.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const fs::path& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace opjudge
