// A folder of results. Each step is one atomic write, in an order that leaves the folder sound between any two.
#include "scoring/results_folder.hpp"

#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/file_lock.hpp"
#include "base/quantity.hpp"
#include "base/sha256.hpp"
#include "scoring/reports.hpp"

namespace opjudge {
namespace {

constexpr auto logs = std::to_array<std::pair<const char*, std::string Judged::*>>(
    {{".compile.log", &Judged::compile_log}, {".run.log", &Judged::run_log}});

Judged with_logs(const fs::path& results, const Entry& entry) {
  Judged judged{entry};
  for (const auto& [extension, log] : logs)
    judged.*log = read_if_present(entry_path(results, entry).replace_extension(extension));
  return judged;
}

void write_logs(const fs::path& entry_file, const Judged& judged) {
  for (const auto& [extension, log] : logs) {
    const fs::path file = fs::path(entry_file).replace_extension(extension);
    (judged.*log).empty() ? static_cast<void>(fs::remove(file)) : write_atomically(file, judged.*log);
  }
}

fs::path history_folder(const fs::path& results, const Entry& entry) {
  return (results / "history" / entry_path("", entry).lexically_relative("entries")).replace_extension();
}

bool is_result(const Entry& entry) {
  return entry.ruling.verdict != Verdict::skipped && entry.ruling.verdict != Verdict::judge_error;
}

// No writer takes a minute over one file.
void sweep_partial_files(const fs::path& folder) {
  std::error_code gone;
  for (fs::recursive_directory_iterator file(folder, gone), end; !gone && file != end; file.increment(gone)) {
    if (file.depth() == 0 && !contains(Strings{"entries", "contest-format"}, file->path().filename().native()))
      file.disable_recursion_pending();
    if (!file->path().filename().native().starts_with(partial_prefix)) continue;
    std::error_code ignored;
    if (fs::file_time_type::clock::now() - file->last_write_time(ignored) > std::chrono::minutes(1))
      fs::remove(file->path(), ignored);
  }
}

}  // namespace

fs::path sources_path(const fs::path& results, const std::string& digest) {
  return results / "sources" / path_component(digest.substr(0, 24));
}

ResultsFolder::ResultsFolder(fs::path path, Charter charter, Derive derive)
    : path_(std::move(path)), charter_(std::move(charter)), derive_(std::move(derive)) {
  if (const std::optional<Charter> owner = read_charter(path_)) owner->require_same(charter_, path_);
}

void ResultsFolder::open_for_writing() const {
  const Descriptor turn = lock_file(path_ / ".locks/folder");
  if (const std::optional<Charter> owner = read_charter(path_)) owner->require_same(charter_, path_);
  write_charter(path_, charter_);
  sweep_partial_files(path_);
}

Descriptor ResultsFolder::claim(const Entry& key, bool wait) const {
  return lock_file(path_ / ".locks" / sha256_hex(entry_path("", key).native()).substr(0, 16), wait);
}

std::optional<Entry> ResultsFolder::stored(const Entry& key) const {
  try {
    Entry entry = read_entry(entry_path(path_, key));
    return entry_path(path_, entry) == entry_path(path_, key) ? std::optional(std::move(entry)) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// The same source measured again always replaces itself, or `best` would keep the luckiest measurement.
bool ResultsFolder::outranks(const Entry& old, const Entry& young) const {
  if (!charter_.keep_best || old.team == reference_team || old.rules != young.rules || old.digest == young.digest ||
      old.likeness == young.likeness)
    return false;
  std::vector field{old, young};
  field[0].team = "old";
  field[1].team = "young";
  if (std::optional<Entry> reference =
          stored({.team = std::string(reference_team), .operator_name = old.operator_name, .device = old.device}))
    field.push_back(*reference);
  std::map<std::string, double> points;
  for (const Board& board : rank_entries(field, {charter_.ranking.points}).boards) {
    for (const Placing& placing : board.ranking) points[placing.team] += placing.points;
  }
  return points["old"] > points["young"];
}

void ResultsFolder::archive(const Judged& judged) const {
  const Entry& entry = judged.entry;
  const std::string time =
      entry.provenance.judged_at.empty() ? "undated" : replace_all(entry.provenance.judged_at, ":", "");
  const std::string name =
      time + "-" +
      (entry.provenance.commit.empty() ? sha256_hex(entry.seed) : entry.provenance.commit).substr(0, 10);
  const fs::path file = history_folder(path_, entry) / (path_component(name) + ".yaml");
  write_logs(file, judged);
  write_entry(file, entry);
}

bool ResultsFolder::record(const Judged& judged) const {
  const Entry& entry = judged.entry;
  const fs::path file = entry_path(path_, entry);
  if (std::optional<Entry> old = stored(entry)) {
    if (is_result(*old) && !is_result(entry)) return false;
    if (outranks(*old, entry)) {
      archive(judged);
      old->also_tried = entry.fingerprint;
      write_entry(file, *old);
      return false;
    }
    if (is_result(*old)) archive(with_logs(path_, *old));
  } else if (const std::string damaged = read_if_present(file); !damaged.empty()) {
    write_atomically(history_folder(path_, entry) / (sha256_hex(damaged).substr(0, 10) + ".damaged"), damaged);
  }
  write_logs(file, judged);
  derive_(path_, entry);
  write_entry(file, entry);
  return true;
}

void ResultsFolder::retire(const Entry& entry) const {
  const Descriptor turn = claim(entry, true);
  if (is_result(entry)) archive(with_logs(path_, entry));
  Entry gone = entry;
  gone.ruling.verdict = Verdict::skipped;
  derive_(path_, gone);
  const fs::path file = entry_path(path_, entry);
  fs::remove(file);
  write_logs(file, {});
  std::error_code not_empty;
  fs::remove(file.parent_path(), not_empty);
}

void ResultsFolder::make_due(const Entry& key) const {
  const Descriptor turn = claim(key, true);
  if (std::optional<Entry> entry = stored(key)) {
    entry->fingerprint = entry->also_tried = "";
    write_entry(entry_path(path_, key), *entry);
  }
}

void ResultsFolder::keep_sources(const std::string& digest, const std::map<std::string, std::string>& files) const {
  for (const auto& [name, content] : files) {
    if (const fs::path file = sources_path(path_, digest) / name; !fs::exists(file))
      write_atomically(file, content);
  }
}

void ResultsFolder::absorb(const fs::path& other, const std::vector<Entry>& entries) const {
  for (const char* part : {"sources", "history"}) {
    if (fs::exists(other / part))
      fs::copy(other / part, path_ / part, fs::copy_options::recursive | fs::copy_options::skip_existing);
  }
  for (const Entry& entry : entries) {
    const Descriptor turn = claim(entry, true);
    const std::optional<Entry> here = stored(entry);
    if (here && here->seed == entry.seed && here->provenance.judged_at == entry.provenance.judged_at) continue;
    const std::optional<Judged> later = here && here->provenance.judged_at > entry.provenance.judged_at
                                            ? std::optional(with_logs(path_, *here))
                                            : std::nullopt;
    if (record(with_logs(other, entry)) && later) record(*later);
  }
}

Leaderboard ResultsFolder::publish(Strings& complaints) const {
  const Descriptor turn = lock_file(path_ / ".locks/folder");
  StoredEntries stored = read_entries(path_);
  complaints.insert(complaints.end(), stored.complaints.begin(), stored.complaints.end());
  Leaderboard leaderboard = rank_entries(stored.entries, charter_.ranking);
  write_reports(path_, charter_.contest, leaderboard);
  return leaderboard;
}

}  // namespace opjudge
