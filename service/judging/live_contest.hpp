// The contest as its file is now. A change is taken up when it is next asked for, unless the file is broken.
#pragma once

#include <list>
#include <mutex>

#include "harness/contest/contest.hpp"
#include "harness/judge/observer.hpp"
#include "scoring/record/record.hpp"

namespace opjudge::service {

struct ContestSource {
  std::function<Contest(Catalogue&)> load;
  std::function<StoredRules(const Contest&)> stored_rules;
  Strings backends;  // empty for the contest's
};

struct ContestVersion {
  Catalogue catalogue;
  Contest contest;
  Strings backends;  // that the service may judge on
  std::unique_ptr<Record> record;
};

// Any thread may use it. Every version lives as long as this does, since judgings that are under way point into it.
class LiveContest {
 public:
  // Throws InputError.
  LiveContest(fs::path results, ContestSource source, Observer& observer);

  const ContestVersion& current();
  const ContestVersion& version_of(const Contest& contest) const;
  std::string refusal() const;  // why the file is not in force; empty if it is

 private:
  void load();
  std::string read_files() const;

  fs::path results_;
  ContestSource source_;
  Observer& observer_;
  mutable std::mutex mutex_;
  std::list<ContestVersion> versions_;
  std::string seen_text_, refusal_;
};

}  // namespace opjudge::service
