// A results folder under one version of its contest.
#pragma once

#include "harness/results/kept_contest.hpp"
#include "harness/results/loaded_contest.hpp"

namespace opjudge {

// Any thread may use it.
class ContestFolder {
 public:
  // Writes nothing. Throws InputError if the folder is another contest's. It shares what `earlier` has read of the
  // record, if that is given.
  ContestFolder(const fs::path& path, LoadedContest loaded, const TimeSource& time = system_time(),
                const ContestFolder* earlier = nullptr);

  const fs::path& path() const { return record_.path(); }
  const std::shared_ptr<const LoadedContest>& loaded() const { return loaded_; }
  const Contest& contest() const { return loaded_->contest; }
  const ContestCopies& copies() const { return copies_; }
  const StoredRules& rules() const { return record_.rules(); }
  const Record& record() const { return record_; }
  // The service's uploads that are judged and not ranked.
  const Record& tests() const { return tests_; }
  const Record& record_of(bool is_test) const { return is_test ? tests_ : record_; }

  // Makes the contest the folder's own, and keeps its copies.
  void adopt() const;

  // From now on `standing` reads only what has changed. The folder must have a log of changes.
  void cache_standing();
  // With the contest's freeze, of what had arrived by then.
  StandingEntries standing(const std::string& until = "") const;

 private:
  ContestCopies copies_;
  std::shared_ptr<const LoadedContest> loaded_;
  Record record_;
  Record tests_;
  std::unique_ptr<StandingCache> live_;
  std::unique_ptr<StandingCache> frozen_;
};

using FolderPointer = std::shared_ptr<const ContestFolder>;

}  // namespace opjudge
