// Reads a folder's entries through an index, since parsing YAML takes a hundred times as long as ranking.
#include <sys/stat.h>

#include <cstring>
#include <map>

#include "base/errors.hpp"
#include "base/sha256.hpp"
#include "scoring/store.hpp"

namespace opjudge {
namespace {

// A file that is replaced gets another inode, and one that is edited another time.
using Stamp = std::array<std::int64_t, 4>;

struct Indexed {
  std::string file;
  Stamp stamp{};
  Entry entry;
};

// Visits every field in a fixed order, to store it or to load it.
template <class Bytes>
class Archive {
 public:
  Bytes bytes;

  template <class... Fields>
  void operator()(Fields&... fields) {
    (visit(fields), ...);
  }

 private:
  void transfer(void* place, std::size_t size) {
    if constexpr (std::is_same_v<Bytes, std::string>) {
      bytes.append(static_cast<const char*>(place), size);
    } else {
      bytes.remove_prefix(bytes.copy(static_cast<char*>(place), size));
    }
  }
  template <class Sequence>
  void visit_size(Sequence& sequence) {
    auto size = static_cast<std::uint32_t>(sequence.size());
    visit(size);
    sequence.resize(size);
  }

  template <class Plain>
    requires std::is_trivially_copyable_v<Plain>
  void visit(Plain& value) {
    transfer(&value, sizeof value);
  }
  void visit(std::string& text) {
    visit_size(text);
    transfer(text.data(), text.size());
  }
  template <class Item>
  void visit(std::vector<Item>& items) {
    visit_size(items);
    for (Item& item : items) visit(item);
  }
  void visit(Parameter& p) { (*this)(p.name, p.value, p.word); }
  void visit(CaseResult& c) {
    (*this)(c.subject.parameters, c.subject.dataset, c.time_us, c.reference_us, c.floor_us, c.throughput, c.samples,
            c.noise, c.tolerance_used, c.second_clock_us);
  }
  void visit(VariantResult& v) {
    (*this)(v.variant, v.ruling.verdict, v.ruling.reason, v.cases, v.skipped_cases, v.failed_case);
  }
  void visit(Indexed& indexed) {
    Entry& e = indexed.entry;
    (*this)(indexed.file, indexed.stamp, e.team, e.operator_name, e.backend, e.device, e.unit, e.file, e.sha256,
            e.implementation, e.rules, e.seed, e.timing, e.ruling.verdict, e.ruling.reason, e.warnings, e.variants,
            e.usage.confinement, e.usage.peak_host, e.usage.peak_device, e.path, e.digest, e.likeness, e.marks,
            e.seconds, e.also_tried, e.fingerprint);
    for (const auto& [key, field] : provenance_fields) visit(e.provenance.*field);
  }
};

// It changes with the records' shapes, so an index from another release is rebuilt like a damaged one.
std::string seal_of(std::string_view content) {
  return sha256_of_parts(
      {"index 1", std::to_string(sizeof(Entry) + sizeof(VariantResult) + sizeof(CaseResult)), sha256_hex(content)});
}

std::vector<Indexed> load_index(const fs::path& file) {
  const std::string bytes = read_if_present(file);
  std::vector<Indexed> index;
  const std::string_view content = std::string_view(bytes).substr(std::min<std::size_t>(bytes.size(), 64));
  if (bytes.starts_with(seal_of(content))) Archive<std::string_view>{content}(index);
  return index;
}

void save_index(const fs::path& file, std::vector<Indexed>& index) {
  Archive<std::string> archive;
  archive(index);
  archive.bytes.insert(0, seal_of(archive.bytes));
  try {
    write_atomically(file, archive.bytes);
  } catch (const std::system_error&) {
    return;  // a folder that cannot be written can still be ranked
  }
}

Stamp stamp_of(const fs::path& file) {
  struct stat status{};
  stat(file.c_str(), &status);
  return {status.st_size, static_cast<std::int64_t>(status.st_ino), status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

std::vector<fs::path> entry_files(const fs::path& results) {
  std::vector<fs::path> files;
  for (const fs::path& device : visible_children(results / "entries")) {
    for (const fs::path& team : visible_children(device)) {
      std::ranges::copy_if(visible_children(team), std::back_inserter(files),
                           [](const fs::path& file) { return file.extension() == ".yaml"; });
    }
  }
  return files;
}

}  // namespace

StoredEntries read_entries(const fs::path& results, bool update_index) {
  std::vector<Indexed> old = load_index(results / ".index");
  std::map<std::string, Indexed*> known;
  for (Indexed& indexed : old) known[indexed.file] = &indexed;

  StoredEntries stored;
  std::vector<Indexed> index;
  std::size_t reused = 0;
  for (const fs::path& file : entry_files(results)) {
    Indexed now{file.native().substr((results / "").native().size()), stamp_of(file), {}};
    if (const auto found = known.find(now.file); found != known.end() && found->second->stamp == now.stamp) {
      index.push_back(std::move(*found->second));
      ++reused;
      continue;
    }
    try {
      now.entry = read_entry(file);
      if (const fs::path place = entry_path(results, now.entry); place != file)
        throw InputError(file.string() + ": it holds the entry that belongs in " + place.string());
      index.push_back(std::move(now));
    } catch (const InputError& damage) {
      stored.complaints.emplace_back(damage.what());
    }
  }
  if (update_index && (reused != index.size() || reused != old.size())) save_index(results / ".index", index);
  stored.entries.reserve(index.size());
  for (Indexed& indexed : index) stored.entries.push_back(std::move(indexed.entry));
  return stored;
}

}  // namespace opjudge
