// Reads a results folder, of this release or an earlier one, and writes nothing to it.
#pragma once

#include <array>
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
};

// The files that lie beside an entry's, by their extensions.
inline constexpr std::array<std::pair<const char*, std::string Judging::*>, 2> log_files{
    {{".compile.log", &Judging::compile_log}, {".run.log", &Judging::run_log}}};

// A team's history, with the state of the files that it was read from.
struct StoredHistory : TeamHistory {
  // By path: the hash of each of its files under entries/, which is empty for one that is damaged.
  std::map<std::string, std::string> entry_files;
  // The first release pruned a team by moving its entry to the history, and left no other sign.
  std::vector<SubmissionRecord> implied_withdrawals;
  Strings complaints;  // one for each damaged file
};

class RecordReader {
 public:
  explicit RecordReader(fs::path path);
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;
  ~RecordReader();

  const fs::path& path() const { return path_; }

  // A file under entries/ that the history lacks counts as a judging. Any thread may call these.
  StoredHistory history(const std::string& team, const std::string& operator_name) const;
  std::vector<StoredHistory> histories() const;  // in order of team and operator

  // In order of time. It adds a complaint for each damaged file.
  std::vector<Remeasurement> remeasurements(Strings& complaints) const;

  Entry entry(const std::string& file) const;  // through the index
  Judging judging(const JudgingSummary& summary) const;

 protected:
  void save_index() const;

 private:
  StoredHistory read_history(const std::string& team_folder, const std::string& operator_folder,
                             const Strings& device_folders) const;
  Strings device_folders() const;
  void read_judging(const std::string& file, StoredHistory& history) const;
  void read_submission(const std::string& file, StoredHistory& history) const;

  fs::path path_;
  std::unique_ptr<FileIndex> index_;
};

}  // namespace opjudge
