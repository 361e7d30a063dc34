// A folder of results that many processes may write at once, and from which nothing is ever lost.
#pragma once

#include <functional>
#include <map>

#include "base/descriptor.hpp"
#include "scoring/charter.hpp"
#include "scoring/store.hpp"

namespace opjudge {

struct Judged {
  Entry entry;
  std::string compile_log;
  std::string run_log;
};

class ResultsFolder {
 public:
  // Writes whatever else follows from an entry that takes its place, or from one that leaves as `skipped`.
  using Derive = std::function<void(const fs::path& results, const Entry& entry)>;

  // Throws InputError if the folder is another contest's. Writes nothing.
  ResultsFolder(fs::path path, Charter charter, Derive derive);

  const fs::path& path() const { return path_; }
  const Charter& charter() const { return charter_; }

  // Makes the folder this contest's, and clears away what killed writers have left.
  void open_for_writing() const;

  // The right to judge and record the entry with that device, team and operator. Empty if another process has it.
  Descriptor claim(const Entry& key, bool wait) const;
  std::optional<Entry> stored(const Entry& key) const;  // empty if it is absent or damaged

  // Whichever of it and the stored entry does not stand goes to the history. Returns whether it stands.
  bool record(const Judged& judged) const;
  void retire(const Entry& entry) const;
  void make_due(const Entry& key) const;

  // Files kept for judging an entry again, by a digest of their content.
  void keep_sources(const std::string& digest, const std::map<std::string, std::string>& files) const;

  // Takes in another folder's entries, with their logs and sources. Of two for one place, the later is recorded
  // last.
  void absorb(const fs::path& other, const std::vector<Entry>& entries) const;

  // Ranks the stored entries and writes every report. Adds a complaint for each damaged one.
  Leaderboard publish(Strings& complaints) const;

 private:
  bool outranks(const Entry& old, const Entry& young) const;
  void archive(const Judged& judged) const;

  fs::path path_;
  Charter charter_;
  Derive derive_;
};

fs::path sources_path(const fs::path& results, const std::string& digest);
inline std::string kept_name(const Entry& entry) { return path_component(entry.file); }  // of its main file there

}  // namespace opjudge
