// The record. Each step is one atomic write, in an order that leaves the folder sound between any two.
#include "scoring/record/record.hpp"

#include <algorithm>

#include <cmath>

#include "base/file_lock.hpp"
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

void copy_new_files(const fs::path& from, const fs::path& to) {
  for (const fs::path& child : visible_children(from)) {
    const fs::path copy = to / child.filename();
    if (fs::is_directory(child)) {
      copy_new_files(child, copy);
    } else if (!fs::exists(copy)) {
      write_durably(copy, read_file(child));
    }
  }
}

double mean_time(const JudgingSummary& judging) {
  double logarithms = 0;
  int timed = 0;
  for (const VariantSummary& variant : judging.variants) {
    if (variant.time_us > 0) logarithms += std::log(variant.time_us), ++timed;
  }
  return timed > 0 ? std::exp(logarithms / timed) : 0;
}

// On the device of the judging that stands. Each of the other versions is shown by its last judging.
TeamVersions judged_versions(const TeamHistory& history, const JudgingSummary& standing) {
  std::map<std::string, const JudgingSummary*> last;  // by time of arrival
  for (const JudgingSummary& judging : history.judgings) {
    if (judging.device == standing.device) last[judging.submission.submitted_at] = &judging;
  }
  last[standing.submission.submitted_at] = &standing;
  TeamVersions listed{standing.device, history.team, history.operator_name};
  for (const auto& [submitted_at, judging] : last)
    listed.versions.push_back({submitted_at, judging->ruling.verdict, mean_time(*judging), judging == &standing});
  return listed;
}

// Through the copy under entries/ where that is right, since the index holds those whole.
void add_standing(const RecordReader& record, const StoredHistory& history, const StoredRules& rules,
                  StandingEntries& standing) {
  std::ranges::copy(history.complaints, std::back_inserter(standing.complaints));
  for (const std::string& device : history.devices()) {
    const JudgingSummary* judging = standing_judging(history, device, rules);
    if (judging == nullptr) continue;
    const auto copy = history.entry_files.find(record_path::entry(device, history.team, history.operator_name));
    const bool copied = copy != history.entry_files.end() && copy->second == judging->file_sha256;
    standing.entries.push_back(record.entry(copied ? copy->first : judging->file));
    for (VariantResult& variant : standing.entries.back().variants) {
      if (judging->drifted) variant.doubts.emplace_back("the device drifted");
    }
    standing.versions.push_back(judged_versions(history, *judging));
  }
}

}  // namespace

StandingEntries read_standing(const RecordReader& record, const StoredRules& rules, const std::string& until) {
  StandingEntries standing;
  for (StoredHistory& history : record.histories()) {
    if (!until.empty() && history.team != reference_team) history.forget_after(until);
    add_standing(record, history, rules, standing);
  }
  standing.remeasurements = record.remeasurements(standing.complaints);
  std::erase_if(standing.remeasurements,
                [&](const Remeasurement& one) { return !until.empty() && one.measured_at > until; });
  return standing;
}

Record::Record(fs::path path, StoredRules rules, Derive derive, const TimeSource& time)
    : RecordReader(std::move(path)), rules_(std::move(rules)), derive_(std::move(derive)), time_(time) {
  if (const std::optional<StoredRules> owner = read_stored_rules(this->path()))
    owner->require_same_contest(rules_, this->path());
}

Descriptor Record::lock() const { return lock_file(path() / ".locks/folder"); }

Descriptor Record::claim(const std::string& device, const std::string& team, const std::string& operator_name,
                         bool wait) const {
  const std::string name = sha256_hex(record_path::entry(device, team, operator_name).native()).substr(0, 16);
  return lock_file(path() / ".locks" / name, wait);
}

void Record::adopt_rules() const {
  const Descriptor turn = lock();
  if (const std::optional<StoredRules> owner = read_stored_rules(path()))
    owner->require_same_contest(rules_, path());
  write_stored_rules(path(), rules_);
  remove_partial_files(path());
}

void Record::keep_sources(const std::string& digest, const FileContents& files) const {
  for (const auto& [name, content] : files) {
    const fs::path file = path() / record_path::sources(digest) / name;
    if (!fs::exists(file) || read_if_present(file) != content) write_durably(file, content);
  }
}

void Record::write_submission(const SubmissionRecord& submission) const {
  Document document{{"format", 1}, {"id", submission.id()}};
  write_fields(document, submission);
  const std::string hash = submission.withdrawal ? "withdrawn-" + join(submission.backends, "-") : submission.id();
  write_durably(path() / record_path::submissions(submission.team, submission.operator_name) /
                    record_path::name_at(submission.submitted_at, hash),
                to_yaml(document));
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
    write_submission(withdrawal);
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

// What it writes can be made again, so it is not flushed.
void Record::show_standing(StoredHistory& history) const {
  take_in(history, *this);
  for (const std::string& device : history.devices()) {
    const JudgingSummary* standing = standing_judging(history, device, rules_);
    const std::string file = record_path::entry(device, history.team, history.operator_name);
    const auto shown = history.entry_files.find(file);
    const bool is_shown = shown != history.entry_files.end();
    if (standing == nullptr ? !is_shown : is_shown && shown->second == standing->file_sha256) continue;
    if (is_shown) set_aside_if_damaged(file, history);
    const Judging content = standing != nullptr ? judging(*standing)
                                                : Judging{{.team = history.team,
                                                           .operator_name = history.operator_name,
                                                           .device = device,
                                                           .ruling = {Verdict::skipped, ""}}};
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
  const Descriptor turn = lock();
  StoredHistory known = history(submission.team, submission.operator_name);
  std::erase_if(submission.backends, [&](const std::string& backend) {
    const SubmissionRecord* latest = known.latest_for(backend, submission.device);
    return submission.withdrawal ? latest == nullptr
                                 : latest != nullptr && same_source(latest->source, submission.source);
  });
  keep_sources(submission.source.digest, files);
  if (submission.backends.empty()) return known;
  take_in(known, *this);
  submission.submitted_at =
      later_than(known.submissions.empty() ? "" : known.submissions.back().submitted_at, time_.timestamp());
  write_submission(submission);
  known.submissions.push_back(std::move(submission));
  show_standing(known);
  return known;
}

void Record::submit_as_dated(const SubmissionRecord& submission, const FileContents& files) const {
  const Descriptor turn = lock();
  keep_sources(submission.source.digest, files);
  StoredHistory known = history(submission.team, submission.operator_name);
  take_in(known, *this);
  if (std::ranges::count(known.submissions, submission.id(), &SubmissionRecord::id) == 0)
    write_submission(submission);
}

bool Record::add(Judging judging) const {
  const Descriptor turn = lock();
  Entry& entry = judging.entry;
  StoredHistory known = history(entry.team, entry.operator_name);
  take_in(known, *this);
  entry.provenance.judged_at =
      later_than(known.judgings.empty() ? "" : known.judgings.back().judged_at, entry.provenance.judged_at);
  const std::string file = write_judging(summarize(entry), judging, to_yaml(entry));
  known = history(entry.team, entry.operator_name);
  show_standing(known);
  const JudgingSummary* standing = standing_judging(known, entry.device, rules_);
  return standing != nullptr && standing->file == file;
}

void Record::add(const Remeasurement& remeasurement) const {
  Document document{{"format", 1}};
  write_fields(document, remeasurement);
  const std::string text = to_yaml(document);
  write_durably(path() / record_path::remeasurements /
                    record_path::name_at(remeasurement.measured_at, sha256_hex(text).substr(0, 10)),
                text);
}

void Record::note_drift(const JudgingSummary& judging, bool due_again) const {
  const std::string_view extension = due_again ? record_path::doubt_extension : record_path::drift_extension;
  write_durably((path() / judging.file).replace_extension(extension), "");
}

Strings Record::merge(const fs::path& other) const {
  const RecordReader origin(other);
  const Descriptor turn = lock();
  for (StoredHistory& own : histories()) take_in(own, *this);
  Strings complaints;
  copy_new_files(other / "sources", path() / "sources");
  for (StoredHistory& theirs : origin.histories()) {
    take_in(theirs, origin);
    std::ranges::move(theirs.complaints, std::back_inserter(complaints));
  }
  for (const fs::path part : {"submitted", "history", record_path::remeasurements})
    copy_new_files(other / part, path() / part);
  return complaints;
}

void Record::refresh(const std::function<void(StandingEntries)>& publish) const {
  const Descriptor turn = lock();
  StandingEntries standing;
  for (StoredHistory& history : histories()) {
    show_standing(history);
    add_standing(*this, history, rules_, standing);
  }
  standing.remeasurements = remeasurements(standing.complaints);
  save_index();
  publish(std::move(standing));
}

}  // namespace opjudge
