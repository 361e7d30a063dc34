// The record. Each step is one atomic write, in an order that leaves the folder sound between any two.
#include "scoring/record/record.hpp"

#include <algorithm>

#include "base/file_lock.hpp"
#include "base/moment.hpp"
#include "base/serialize.hpp"
#include "base/sha256.hpp"
#include "scoring/record/paths.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge {
namespace {

void write_logs(const fs::path& entry_file, const Judging& judging,
                void (*write)(const fs::path&, std::string_view)) {
  for (const auto& [extension, log] : log_files) {
    const fs::path file = fs::path(entry_file).replace_extension(extension);
    (judging.*log).empty() ? static_cast<void>(fs::remove(file)) : write(file, judging.*log);
  }
}

// No writer takes a minute over one file.
void remove_partial_files(const fs::path& folder) {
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

std::vector<FileToWrite> copies_to_write(const fs::path& results, const std::string& digest,
                                         const FileContents& files) {
  std::vector<FileToWrite> copies;
  for (const auto& [name, content] : files) {
    const fs::path file = results / record_path::sources(digest) / name;
    if (!fs::exists(file) || read_if_present(file) != content) copies.push_back({file, content});
  }
  return copies;
}

}  // namespace

void keep_sources(const fs::path& results, const std::string& digest, const FileContents& files) {
  write_durably(copies_to_write(results, digest, files));
}

void write_submission(const fs::path& results, const SubmissionRecord& submission, const FileContents& files) {
  Document document{{"format", 1}, {"id", submission.id()}};
  write_fields(document, submission);
  const std::string text = to_yaml(document);
  std::vector<FileToWrite> all = copies_to_write(results, submission.source.digest, files);
  all.push_back({results / record_path::submission(submission), text});
  write_durably(all);
  note_change(results, {submission.team, submission.operator_name});
}

Record::Record(RecordReader reader, StoredRules rules, Derive derive, const TimeSource& time)
    : RecordReader(std::move(reader)), rules_(std::move(rules)), derive_(std::move(derive)), time_(time) {
  if (const std::optional<StoredRules> owner = read_stored_rules(path()))
    owner->require_same_contest(rules_, path());
}

Descriptor Record::claim(const Strings& words, bool wait) const {
  return lock_file(path() / record_path::locks / sha256_of_parts(words).substr(0, 16), wait);
}

// Each history has its own, so that no team's writer waits for another's.
Descriptor Record::lock(const EntryKey& entry) const {
  return claim({"writing", entry.team, entry.operator_name}, true);
}

void Record::adopt_rules() const {
  const Descriptor turn = claim({"rules"}, true);
  if (const std::optional<StoredRules> owner = read_stored_rules(path()))
    owner->require_same_contest(rules_, path());
  write_stored_rules(path(), rules_);
  remove_partial_files(path());
}

std::string Record::write_judging(const JudgingSummary& summary, const Judging& judging,
                                  const std::string& text) const {
  const fs::path file = record_path::judging(summary);
  write_logs(path() / file, judging, write_durably);
  write_durably(path() / file, text);
  return file;
}

// Gives what `origin` only implies, or holds only under entries/, files of its own in this folder.
void Record::take_in(StoredHistory& history, const RecordReader& origin) const {
  for (const SubmissionRecord& withdrawal : std::exchange(history.implied_withdrawals, {}))
    write_submission(path(), withdrawal, {});
  for (JudgingSummary& judging : history.judgings) {
    if (history.entry_files.contains(judging.file))
      judging.file = write_judging(judging, origin.judging(judging), read_file(origin.path() / judging.file));
  }
}

// What the history does not hold is not overwritten, even if it cannot be read.
void Record::set_aside_if_damaged(const std::string& file, StoredHistory& history) const {
  const std::string& hash = history.entry_files.at(file);
  if (std::ranges::count(history.judgings, hash, &JudgingSummary::file_sha256) > 0) return;
  if (!hash.empty())
    history.complaints.push_back((path() / file).string() + ": it differs from the history's copy");
  const std::string bytes = read_if_present(path() / file);
  const fs::path folder = ("history" / fs::path(file).lexically_relative("entries")).replace_extension();
  write_durably(path() / folder / (sha256_hex(bytes).substr(0, 10) + ".damaged"), bytes);
}

Strings Record::devices_shown_wrongly(const StoredHistory& history) const {
  Strings devices = history.devices();
  std::erase_if(devices, [&](const std::string& device) {
    const JudgingSummary* standing = standing_judging(history, device, rules_);
    const auto shown = history.entry_files.find(record_path::entry(device, history.team, history.operator_name));
    if (shown == history.entry_files.end()) return standing == nullptr;
    return standing != nullptr && shown->second == standing->file_sha256;
  });
  return devices;
}

// What it writes can be made again, so it is not flushed.
void Record::show_standing(StoredHistory& history) const {
  take_in(history, *this);
  for (const std::string& device : devices_shown_wrongly(history)) {
    const JudgingSummary* standing = standing_judging(history, device, rules_);
    const std::string file = record_path::entry(device, history.team, history.operator_name);
    if (history.entry_files.contains(file)) set_aside_if_damaged(file, history);
    const Judging content = standing != nullptr ? judging(*standing)
                                                : Judging{{.team = history.team,
                                                           .operator_name = history.operator_name,
                                                           .device = device,
                                                           .status = {Verdict::skipped, ""}}};
    write_logs(path() / file, content, write_atomically);
    if (derive_) derive_(path(), content.entry);
    if (standing != nullptr) {
      write_atomically(path() / file, read_file(path() / standing->file));
      history.entry_files[file] = standing->file_sha256;
    } else {
      fs::remove(path() / file);
      history.entry_files.erase(file);
      std::error_code not_empty;
      fs::remove((path() / file).parent_path(), not_empty);
    }
  }
}

StoredHistory Record::submit(SubmissionRecord submission, const FileContents& files) const {
  const Descriptor turn = lock({submission.team, submission.operator_name});
  StoredHistory known = history(submission.team, submission.operator_name);
  std::erase_if(submission.backends, [&](const std::string& backend) {
    if (submission.withdrawal) return known.latest_from_tree(backend, submission.device) == nullptr;
    return known.has_file(submission.source, backend, submission.device, rules_.times);
  });
  if (submission.backends.empty()) {
    keep_sources(path(), submission.source.digest, files);
    return known;
  }
  take_in(known, *this);
  submission.submitted_at = time_.timestamp();
  submission.follow(known.submissions.empty() ? "" : known.submissions.back().order());
  write_submission(path(), submission, files);
  known.submissions.push_back(std::move(submission));
  show_standing(known);
  return known;
}

void Record::mark_deleted(const SubmissionRecord& upload) const {
  write_durably((path() / record_path::submission(upload)).replace_extension(record_path::deletion_extension),
                time_.timestamp());
  note_change(path(), {upload.team, upload.operator_name});
}

void Record::refresh(const EntryKey& entry) const {
  const Descriptor turn = lock(entry);
  StoredHistory known = history(entry.team, entry.operator_name);
  show_standing(known);
}

// Returns its file. The caller has the lock.
std::string Record::append(Judging judging) const {
  Entry& entry = judging.entry;
  StoredHistory known = history(entry.team, entry.operator_name);
  take_in(known, *this);
  entry.provenance.judged_at =
      later_than(known.judgings.empty() ? "" : known.judgings.back().judged_at, entry.provenance.judged_at);
  std::string file = write_judging(summarize(entry), judging, to_yaml(entry));
  note_change(path(), known.key());
  return file;
}

bool Record::add(Judging judging) const {
  const EntryKey key{judging.entry.team, judging.entry.operator_name};
  const std::string device = judging.entry.device;
  const Descriptor turn = lock(key);
  const std::string file = append(std::move(judging));
  StoredHistory known = history(key.team, key.operator_name);
  show_standing(known);
  const JudgingSummary* standing = standing_judging(known, device, rules_);
  return standing != nullptr && standing->file == file;
}

void Record::add_unranked(Judging judging) const {
  const Descriptor turn = lock({judging.entry.team, judging.entry.operator_name});
  append(std::move(judging));
}

void Record::add(const Remeasurement& remeasurement) const {
  Document document{{"format", 1}};
  write_fields(document, remeasurement);
  const std::string text = to_yaml(document);
  write_durably(path() / record_path::remeasurements /
                    record_path::name_at(remeasurement.measured_at, sha256_hex(text).substr(0, 10)),
                text);
  note_change(path(), {});
}

void Record::note_drift(const JudgingSummary& judging, bool due_again) const {
  const std::string_view extension = due_again ? record_path::doubt_extension : record_path::drift_extension;
  write_durably((path() / judging.file).replace_extension(extension), "");
  note_change(path(), {judging.submission.team, judging.submission.operator_name});
}

// A request is not flushed, since a whole contest's would take seconds, and one that is lost can be made again.
void Record::ask_for_rejudging(const JudgingSummary& judging) const {
  const EntryKey key{judging.submission.team, judging.submission.operator_name};
  fs::path file = judging.file;
  if (judging.file.starts_with("entries/")) {
    const Descriptor turn = lock(key);
    StoredHistory known = history(key.team, key.operator_name);
    take_in(known, *this);
    file = record_path::judging(judging);
  }
  write_atomically((path() / file).replace_extension(record_path::rejudge_extension), "");
  note_change(path(), key);
}

StandingEntries Record::refresh() const {
  StandingCollector collector(*this, rules_);
  for_each_history([&](StoredHistory& known) {
    const bool is_only_implied =
        !known.implied_withdrawals.empty() || std::ranges::any_of(known.judgings, [&](const JudgingSummary& one) {
          return known.entry_files.contains(one.file);
        });
    if (is_only_implied || !devices_shown_wrongly(known).empty()) {
      const Descriptor turn = lock(known.key());
      known = history(known.team, known.operator_name);
      show_standing(known);
    }
    collector.add(collector.share_of(known));
  });
  StandingEntries standing = collector.finish();
  save_index();
  return standing;
}

}  // namespace opjudge
