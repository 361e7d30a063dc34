// The record: a results folder to which many processes add submissions and judgings at once. Each is on the disk
// before the call returns, and none is ever changed. entries/ only shows what stands, and can be made again.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/descriptor.hpp"
#include "base/time_source.hpp"
#include "scoring/ranking/ranking.hpp"
#include "scoring/record/record_reader.hpp"
#include "scoring/record/stored_rules.hpp"

namespace opjudge {

using FileContents = std::map<std::string, std::string>;  // by relative path

struct StandingEntries {
  std::vector<Entry> entries;  // in order of team and operator
  Strings complaints;          // one for each damaged file
  std::vector<TeamVersions> versions;
  std::vector<Remeasurement> remeasurements;
};

// What stands in a folder under those rules. Nothing is written. With a timestamp, what arrived after it is left
// out.
StandingEntries read_standing(const RecordReader& record, const StoredRules& rules, const std::string& until = "");

class Record : public RecordReader {
 public:
  // Writes whatever else follows from an entry that comes to stand, or from one that leaves as `skipped`.
  using Derive = std::function<void(const fs::path& results, const Entry& entry)>;

  // Throws InputError if the folder is another contest's. Writes nothing.
  Record(fs::path path, StoredRules rules, Derive derive = {}, const TimeSource& time = system_time());

  const StoredRules& rules() const { return rules_; }

  // Makes the rules the folder's own, and clears away what killed writers have left.
  void adopt_rules() const;

  // Adds it, as of now, for those of its back ends whose latest submission has another source. `files` go under
  // sources/. A withdrawal is added for those of its back ends that have a submission.
  StoredHistory submit(SubmissionRecord submission, const FileContents& files) const;

  // Adds one that arrived earlier, at its own `submitted_at`. Doing so twice changes nothing.
  void submit_as_dated(const SubmissionRecord& submission, const FileContents& files) const;

  // Returns whether it stands.
  bool add(Judging judging) const;
  void add(const Remeasurement& remeasurement) const;

  // Marks a judging's rows, and may make it due again. It stands as it did until there is another.
  void note_drift(const JudgingSummary& judging, bool due_again) const;

  void keep_sources(const std::string& digest, const FileContents& files) const;

  // The right to judge a team's operator on a device. Empty if another process or thread has it.
  Descriptor claim(const std::string& device, const std::string& team, const std::string& operator_name,
                   bool wait) const;

  // Adds all that another folder has recorded. Returns a complaint for each of its damaged files.
  Strings merge(const fs::path& other) const;

  // Brings entries/ up to date, and calls `publish` with it while no other process can change it.
  void refresh(const std::function<void(StandingEntries)>& publish) const;

 private:
  Descriptor lock() const;
  void write_submission(const SubmissionRecord& submission) const;
  std::string write_judging(const JudgingSummary& summary, const Judging& judging, const std::string& text) const;
  void take_in(StoredHistory& history, const RecordReader& origin) const;
  void show_standing(StoredHistory& history) const;
  void set_aside_if_damaged(const std::string& file, StoredHistory& history) const;

  StoredRules rules_;
  Derive derive_;
  const TimeSource& time_;
};

}  // namespace opjudge
