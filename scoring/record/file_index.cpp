// Remembers what was read from each file of a results folder. The index is a hash, and then that which it is of:
// a CBOR array of [key, stamp, packed value].
#include "scoring/record/file_index.hpp"

#include <sys/stat.h>

#include "base/sha256.hpp"

namespace opjudge {
namespace {

constexpr const char* index_file = ".index";
constexpr std::size_t hash_size = 64;

// Raise the number when the same file comes to mean something else.
std::string index_hash(std::string_view content) { return sha256_hex("index 2 " + sha256_hex(content)); }

}  // namespace

FileIndex::FileIndex(fs::path results) : results_(std::move(results)) {
  const std::string bytes = read_if_present(results_ / index_file);
  const std::string_view content = std::string_view(bytes).substr(std::min(bytes.size(), hash_size));
  if (!bytes.starts_with(index_hash(content))) return;
  try {
    for (nlohmann::json& item : nlohmann::json::from_cbor(content))
      items_[item.at(0).get<std::string>()] = {item.at(1).get<Stamp>(), std::move(item.at(2).get_binary())};
  } catch (const nlohmann::json::exception&) {
    items_.clear();
  }
}

FileIndex::Stamp FileIndex::stamp_of(const std::string& file) const {
  struct stat status{};
  stat((results_.native() + "/" + file).c_str(), &status);
  return {status.st_size, static_cast<std::int64_t>(status.st_ino), status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

FileIndex::Packed FileIndex::find(const std::string& key, const Stamp& stamp) {
  const std::scoped_lock lock(mutex_);
  const auto found = items_.find(key);
  if (found == items_.end() || found->second.stamp != stamp) return {};
  found->second.used = true;
  return found->second.packed;
}

void FileIndex::store(const std::string& key, const Stamp& stamp, Packed packed) {
  const std::scoped_lock lock(mutex_);
  items_[key] = {stamp, std::move(packed), true};
  changed_ = true;
}

void FileIndex::save() {
  const std::scoped_lock lock(mutex_);
  if (std::erase_if(items_, [](const auto& item) { return !item.second.used; }) == 0 && !changed_) return;
  changed_ = false;
  std::string content = "\x9f";  // an array of no stated length, so that it can be written item by item
  for (const auto& [key, item] : items_)
    nlohmann::json::to_cbor(nlohmann::json::array({key, item.stamp, nlohmann::json::binary(item.packed)}), content);
  content += '\xff';
  try {
    write_atomically(results_ / index_file, content.insert(0, index_hash(content)));
  } catch (const std::system_error&) {
    return;
  }
}

}  // namespace opjudge
