// A results folder under one version of its contest.
#include "harness/results/contest_folder.hpp"

#include "harness/results/results.hpp"

namespace opjudge {
namespace {

std::shared_ptr<const LoadedContest> judged_into(const fs::path& results, LoadedContest loaded,
                                                 const ContestCopies& copies) {
  loaded.contest.copies_sha256 = copies.digest();
  // A dry run judges into a scratch copy, and the folder that it was copied from stays hidden.
  if (loaded.contest.limits.hidden_folder.empty())
    loaded.contest.limits.hidden_folder = fs::weakly_canonical(fs::absolute(results));
  return std::make_shared<const LoadedContest>(std::move(loaded));
}

}  // namespace

ContestFolder::ContestFolder(const fs::path& path, LoadedContest loaded, const TimeSource& time,
                             const ContestFolder* earlier)
    : copies_(*loaded.catalogue, loaded.contest),
      loaded_(judged_into(path, std::move(loaded), copies_)),
      record_(open_record(earlier != nullptr ? RecordReader(earlier->record_) : RecordReader(path),
                          loaded_->stored_rules(), time)),
      tests_(earlier != nullptr ? RecordReader(earlier->tests_) : RecordReader(tests_folder(path)), record_.rules(),
             {}, time) {}

void ContestFolder::adopt() const {
  copies_.write(path());
  adopt_rules(record_);
}

void ContestFolder::cache_standing() {
  live_ = std::make_unique<StandingCache>(record_, rules(), "");
  frozen_ = std::make_unique<StandingCache>(record_, rules(), rules().times.freeze);
}

StandingEntries ContestFolder::standing(const std::string& until) const {
  const bool is_cached = live_ && (until.empty() || until == rules().times.freeze);
  if (!is_cached) return read_standing(record_, rules(), until);
  return until.empty() ? live_->read() : frozen_->read();
}

}  // namespace opjudge
