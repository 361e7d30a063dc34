// Remembers what was read from each file of a results folder, since parsing YAML takes many times as long as
// ranking. It is kept in DIR/.index, which may be deleted at any time, and is rebuilt if it is damaged.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "base/files.hpp"
#include "scoring/record/packing.hpp"

namespace opjudge {

class FileIndex {
 public:
  // An index that was written with another `layout` of the values is not read.
  FileIndex(fs::path results, std::string layout);

  // Reads DIR/.index, once. That is worth it only before most of the folder is read.
  void read_saved();

  // parse(the file's bytes), or what that gave earlier if the file has not changed. `file` is relative to the
  // results folder, and `kind` names T. Any thread may call it.
  template <class T, class Parse>
  T load(char kind, const std::string& file, Parse parse) {
    const std::string key = kind + file;
    const Stamp stamp = stamp_of(file);
    T value;
    if (Item item = find(key, stamp); item.owner) {
      packing::unpack(item.packed, value);
      return value;
    }
    value = parse(read_file(results_.native() + "/" + file, largest_file));
    std::string packed;
    packing::pack(packed, value);
    store(key, stamp, packed);
    return value;
  }

  // Writes the items that were used, if they differ from those that were read. A folder that cannot be written can
  // still be ranked, so a failure is ignored.
  void save();

 private:
  using Stamp =
      std::array<std::int64_t, 4>;  // a file that is replaced gets another inode, an edited one another time
  struct Item {
    Stamp stamp{};
    std::string_view packed;
    std::shared_ptr<const std::string> owner;  // of its key and its value: the whole file, or those two alone
    bool used = false;
  };
  static constexpr std::size_t largest_file = std::size_t{16} << 20U;

  Stamp stamp_of(const std::string& file) const;
  Item find(std::string_view key, const Stamp& stamp);  // with no owner if there is none
  void store(std::string_view key, const Stamp& stamp, std::string_view packed);
  std::string hash_of(std::string_view content) const;

  fs::path results_;
  std::string layout_;
  std::mutex mutex_;
  std::unordered_map<std::string_view, Item> items_;
  bool has_read_saved_ = false;
  bool changed_ = false;
};

}  // namespace opjudge
