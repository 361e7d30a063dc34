// Remembers what was read from each file of a results folder. The index is a hash, and then that which it is of:
// for each item its key, its stamp and its value, all packed.
#include "scoring/record/file_index.hpp"

#include <sys/stat.h>

#include <system_error>
#include <utility>

#include "base/sha256.hpp"

namespace opjudge {
namespace {

constexpr const char* index_file = ".index";
constexpr std::size_t hash_size = 64;

}  // namespace

// Raise the number when the same file comes to mean something else.
std::string FileIndex::hash_of(std::string_view content) const {
  return sha256_of_parts({"index 3", layout_, sha256_hex(content)});
}

FileIndex::FileIndex(fs::path results, std::string layout)
    : results_(std::move(results)), layout_(std::move(layout)) {}

void FileIndex::read_saved() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(has_read_saved_, true)) return;
  const auto bytes = std::make_shared<const std::string>(read_if_present(results_ / index_file));
  std::string_view content = std::string_view(*bytes).substr(std::min(bytes->size(), hash_size));
  if (!bytes->starts_with(hash_of(content))) return;
  while (!content.empty()) {
    std::string_view key;
    Item item{.owner = bytes};
    packing::unpack(content, key);
    packing::unpack(content, item.stamp);
    packing::unpack(content, item.packed);
    items_.try_emplace(key, std::move(item));
  }
}

FileIndex::Stamp FileIndex::stamp_of(const std::string& file) const {
  struct stat status{};
  stat((results_.native() + "/" + file).c_str(), &status);
  return {status.st_size, static_cast<std::int64_t>(status.st_ino), status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

FileIndex::Item FileIndex::find(std::string_view key, const Stamp& stamp) {
  const std::scoped_lock lock(mutex_);
  const auto found = items_.find(key);
  if (found == items_.end() || found->second.stamp != stamp) return {};
  found->second.used = true;
  return found->second;
}

void FileIndex::store(std::string_view key, const Stamp& stamp, std::string_view packed) {
  const std::scoped_lock lock(mutex_);
  const auto owner = std::make_shared<const std::string>(std::string(key).append(packed));
  const std::string_view both = *owner;
  items_.erase(key);
  items_[both.substr(0, key.size())] = {stamp, both.substr(key.size()), owner, true};
  changed_ = true;
}

void FileIndex::save() {
  std::string content;
  {
    const std::scoped_lock lock(mutex_);
    if (std::erase_if(items_, [](const auto& item) { return !item.second.used; }) == 0 && !changed_) return;
    changed_ = false;
    for (const auto& [key, item] : items_) {
      packing::pack(content, key);
      packing::pack(content, item.stamp);
      packing::pack(content, item.packed);
    }
  }
  try {
    write_atomically(results_ / index_file, content.insert(0, hash_of(content)));
  } catch (const std::system_error&) {
    return;
  }
}

}  // namespace opjudge
