// Reads a results folder, of this release or an earlier one, and writes nothing to it.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "scoring/ranking/remeasurement.hpp"
#include "scoring/record/history.hpp"

namespace opjudge {

class FileIndex;

struct Judging {
  Entry entry;
  std::string compile_log;
  std::string run_log;
  std::string profile;  // as JSON; empty unless its submission asked for one
};

// The files that lie beside an entry's, by their extensions.
inline constexpr std::array<std::pair<const char*, std::string Judging::*>, 3> log_files{
    {{".compile.log", &Judging::compile_log},
     {".run.log", &Judging::run_log},
     {".profile.json", &Judging::profile}}};

// A team's history, with the state of the files that it was read from.
struct StoredHistory : TeamHistory {
  // By path: the hash of each of its files under entries/, which is empty for one that is damaged.
  std::map<std::string, std::string> entry_files;
  // The first release pruned a team by moving its entry to the history, and left no other sign.
  std::vector<SubmissionRecord> implied_withdrawals;
  Strings damaged_files;     // from the results folder
  Strings complaints;        // one for each of those
  Strings lost_submissions;  // the complaints about submissions that no judging tells of either
};

using HistoryVisitor = std::function<void(const StoredHistory&)>;

// Its copies share what it has read.
class RecordReader {
 public:
  explicit RecordReader(fs::path path);

  const fs::path& path() const { return path_; }

  // A file under entries/ that the history lacks counts as a judging. Any thread may call these.
  StoredHistory history(const std::string& team, const std::string& operator_name) const;
  // In order of team and operator. Only a few are in memory at a time.
  void for_each_history(const std::function<void(StoredHistory&)>& visit) const;
  std::vector<StoredHistory> histories() const;

  // In order of time. It adds a complaint for each damaged file.
  std::vector<Remeasurement> remeasurements(Strings& complaints) const;

  // Through the index, from that copy of its file if one is given and is still the same.
  Entry entry(const JudgingSummary& summary, const std::string& copy = "") const;
  Judging judging(const JudgingSummary& summary) const;

 protected:
  void save_index() const;

 private:
  StoredHistory read_history(const std::string& team_folder, const std::string& operator_folder,
                             const Strings& device_folders) const;
  Strings device_folders() const;
  Entry entry_in(const std::string& file) const;
  void read_judging(const std::string& file, StoredHistory& history) const;
  void read_submission(const std::string& file, StoredHistory& history) const;

  fs::path path_;
  std::shared_ptr<FileIndex> index_;
};

}  // namespace opjudge
