// The contest as its files are now.
#include "service/contest/live_contest.hpp"

#include <sys/stat.h>

#include "scoring/record/paths.hpp"

namespace opjudge::service {
namespace {

std::int64_t nanoseconds_now() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

// When it changed, its size and its inode; zeros if there is no such file.
std::array<std::int64_t, 3> stamp_of(const fs::path& path) {
  struct stat status{};
  stat(path.c_str(), &status);
  return {status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec, status.st_size,
          static_cast<std::int64_t>(status.st_ino)};
}

}  // namespace

LiveContest::LiveContest(fs::path results, RuleFlags flags, std::function<void(const Contest&)> check,
                         const TimeSource& time, Observer& observer)
    : results_(std::move(results)),
      flags_(std::move(flags)),
      check_(std::move(check)),
      time_(time),
      observer_(observer) {
  load();
  const std::string digest = folder_->contest().digest();
  if (flags_.contest_file.empty() && !digest.empty())
    observer_.note("there is no contest file, so the rules are those of the copy in " +
                   (results_ / record_path::sources(digest)).string());
}

// Returns whether the contest is another than it was.
bool LiveContest::load() {
  const std::int64_t began = nanoseconds_now();
  loaded_at_ = Clock::now();
  // The first file that is found stays the contest's, so that one which is missing for a moment changes nothing.
  std::vector<fs::path> watched =
      flags_.contest_file.empty() ? places_of_contest_file(results_) : std::vector<fs::path>{};
  const auto found =
      std::ranges::find_if(watched, [](const fs::path& place) { return fs::is_regular_file(place); });
  RuleFlags flags = flags_;
  if (found != watched.end()) flags.contest_file = *found;
  if (folder_) std::ranges::copy(folder_->copies().originals(), std::back_inserter(watched));
  watch(watched, began);

  LoadedContest loaded =
      read_stored_rules(results_) ? todays_contest(results_, flags) : named_contest(flags, "contest");
  check_(loaded.contest);
  const auto next = std::make_shared<ContestFolder>(results_, std::move(loaded), time_, folder_.get());
  const bool has_changed = !folder_ || next->contest().digest() != folder_->contest().digest() ||
                           next->copies().digest() != folder_->copies().digest();
  if (has_changed) {
    next->adopt();
    next->cache_standing();
    folder_ = next;
  }
  flags_ = flags;
  if (!flags_.contest_file.empty()) watched.clear();
  std::ranges::copy(next->copies().originals(), std::back_inserter(watched));
  watch(std::move(watched), began);
  return has_changed;
}

// A file's time moves in ticks, so one that changed just before it was read may change again unnoticed.
void LiveContest::watch(std::vector<fs::path> paths, std::int64_t since_ns) {
  constexpr std::int64_t tick_ns = 20'000'000;
  stamps_.clear();
  are_stamps_fresh_ = false;
  for (fs::path& path : paths) {
    const Stamp stamp = stamp_of(path);
    are_stamps_fresh_ |= stamp[0] > since_ns - tick_ns && stamp[0] <= nanoseconds_now();
    stamps_[std::move(path)] = stamp;
  }
}

// What has made the files fail may lie in one that was never read, and so is not watched.
bool LiveContest::may_have_changed() const {
  if (are_stamps_fresh_ || (!refusal_.empty() && Clock::now() - loaded_at_ > Seconds{1})) return true;
  return std::ranges::any_of(stamps_, [](const auto& known) { return stamp_of(known.first) != known.second; });
}

FolderPointer LiveContest::current() {
  const std::scoped_lock lock(mutex_);
  if (!may_have_changed()) return folder_;
  try {
    if (load()) observer_.note("took up the changed contest");
    refusal_.clear();
  } catch (const std::exception& mistake) {
    if (std::exchange(refusal_, mistake.what()) != mistake.what())
      observer_.note("the changed contest is refused, and the old rules stay: " + refusal_);
  }
  return folder_;
}

std::string LiveContest::refusal() const {
  const std::scoped_lock lock(mutex_);
  return refusal_;
}

}  // namespace opjudge::service
