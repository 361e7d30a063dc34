// The record: a results folder to which many processes add submissions and judgings at once. Each is on the disk
// before the call returns, and none is ever changed. entries/ only shows what stands, and can be made again.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/descriptor.hpp"
#include "base/time_source.hpp"
#include "scoring/record/standing_entries.hpp"

namespace opjudge {

using FileContents = std::map<std::string, std::string>;  // by relative path

// These two need no rules. The files go under sources/, where a damaged copy is mended.
void keep_sources(const fs::path& results, const std::string& digest, const FileContents& files);
// At its own `submitted_at`, without reading the team's history. Doing so twice changes nothing.
void write_submission(const fs::path& results, const SubmissionRecord& submission, const FileContents& files);

class Record : public RecordReader {
 public:
  // Writes whatever else follows from an entry that comes to stand, or from one that leaves as `skipped`.
  using Derive = std::function<void(const fs::path& results, const Entry& entry)>;

  // Throws InputError if the folder is another contest's. Writes nothing.
  Record(RecordReader reader, StoredRules rules, Derive derive = {}, const TimeSource& time = system_time());

  const StoredRules& rules() const { return rules_; }
  const TimeSource& time() const { return time_; }

  // Makes the rules the folder's own, and clears away what killed writers have left.
  void adopt_rules() const;

  // Adds a tree's file, as of now, for those of its back ends that do not have it yet. A withdrawal is added for
  // those that have a file from a tree.
  StoredHistory submit(SubmissionRecord submission, const FileContents& files) const;

  // From now on it does not count. Its files and judgings stay.
  void mark_deleted(const SubmissionRecord& upload) const;

  // Returns whether it stands.
  bool add(Judging judging) const;
  // With no copy under entries/, for a record of tests.
  void add_unranked(Judging judging) const;
  void add(const Remeasurement& remeasurement) const;

  // Marks a judging's rows, and may make it due again. It stands as it did until there is another.
  void note_drift(const JudgingSummary& judging, bool due_again) const;
  // Makes it due again, with all of its history's earlier judgings on that device.
  void ask_for_rejudging(const JudgingSummary& judging) const;

  // The right to judge what the words name. Without `wait`, it is empty if another process or thread has it.
  Descriptor claim(const Strings& words, bool wait) const;

  // Whether a folder's copy of a submission's files is whole.
  using SourceCheck = std::function<bool(const fs::path& results, const SubmissionRecord& submission)>;
  // Adds all that another folder has recorded. Where both have a file, the sound copy is kept. Returns a complaint
  // for each of its damaged files.
  Strings merge(const fs::path& other, const SourceCheck& has_sound_copy) const;

  // Brings entries/ up to date, and returns what stands.
  StandingEntries refresh() const;
  void refresh(const EntryKey& entry) const;

 private:
  Descriptor lock(const EntryKey& entry) const;
  std::string write_judging(const JudgingSummary& summary, const Judging& judging, const std::string& text) const;
  std::string append(Judging judging) const;
  void take_in(StoredHistory& history, const RecordReader& origin) const;
  Strings devices_shown_wrongly(const StoredHistory& history) const;
  void show_standing(StoredHistory& history) const;
  void set_aside_if_damaged(const std::string& file, StoredHistory& history) const;

  StoredRules rules_;
  Derive derive_;
  const TimeSource& time_;
};

}  // namespace opjudge
