// Remembers what was read from each file of a results folder, since parsing YAML takes a hundred times as long as
// ranking. It is kept in DIR/.index, which may be deleted at any time, and is rebuilt if it is damaged.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <unordered_map>

#include "base/serialize.hpp"

namespace opjudge {

class FileIndex {
 public:
  explicit FileIndex(fs::path results);

  // parse(the file's bytes), or what that gave earlier if the file has not changed. `file` is relative to the
  // results folder, and `kind` names T. Any thread may call it.
  template <class T, class Parse>
  T load(char kind, const std::string& file, Parse parse) {
    const std::string key = kind + file;
    const Stamp stamp = stamp_of(file);
    if (const Packed packed = find(key, stamp); !packed.empty()) {
      try {
        return nlohmann::json::from_cbor(packed).get<T>();
      } catch (const std::exception&) {  // another release wrote it
        store(key, stamp, {});
      }
    }
    T value = parse(read_file(results_ / file, largest_file));
    store(key, stamp, nlohmann::json::to_cbor(value));
    return value;
  }

  // Writes the items that were used, if they differ from those that were read. A folder that cannot be written can
  // still be ranked, so a failure is ignored.
  void save();

 private:
  using Packed = std::vector<std::uint8_t>;
  using Stamp =
      std::array<std::int64_t, 4>;  // a file that is replaced gets another inode, an edited one another time
  struct Item {
    Stamp stamp{};
    Packed packed;
    bool used = false;
  };
  static constexpr std::size_t largest_file = std::size_t{16} << 20U;

  Stamp stamp_of(const std::string& file) const;
  Packed find(const std::string& key, const Stamp& stamp);
  void store(const std::string& key, const Stamp& stamp, Packed packed);

  fs::path results_;
  std::mutex mutex_;
  std::unordered_map<std::string, Item> items_;
  bool changed_ = false;
};

}  // namespace opjudge
