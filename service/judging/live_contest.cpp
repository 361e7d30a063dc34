// The contest as its file is now.
#include "service/judging/live_contest.hpp"

#include "harness/organize/results.hpp"

namespace opjudge::service {

LiveContest::LiveContest(fs::path results, ContestSource source, Observer& observer)
    : results_(std::move(results)), source_(std::move(source)), observer_(observer) {
  load();
}

void LiveContest::load() {
  std::list<ContestVersion> loaded(1);
  ContestVersion& version = loaded.front();
  version.contest = source_.load(version.catalogue);
  version.backends = version.contest.backends;
  std::erase_if(version.backends, [&](const std::string& name) {
    return !source_.backends.empty() && !contains(source_.backends, name);
  });
  if (version.backends.empty())
    throw InputError("--backend: the contest is judged on " + join(version.contest.backends) + " only");
  version.record = open_record(results_, source_.stored_rules(version.contest));
  adopt_rules(*version.record, &version.contest);
  seen_text_.clear();
  for (const ContestFile& file : version.contest.files) seen_text_ += file.text;
  versions_.splice(versions_.end(), loaded);
}

// Their times of change would miss two saves in one tick of the clock.
std::string LiveContest::read_files() const {
  std::string text;
  for (const ContestFile& file : versions_.back().contest.files) text += read_if_present(file.path);
  return text;
}

const ContestVersion& LiveContest::current() {
  const std::scoped_lock lock(mutex_);
  const std::string text = read_files();
  if (text == seen_text_) return versions_.back();
  try {
    load();
    refusal_.clear();
    observer_.note(
        "took up the changed contest file; earlier submissions keep their judgings until they are rejudged");
  } catch (const InputError& mistake) {
    seen_text_ = text;
    refusal_ = mistake.what();
    observer_.note("the changed contest file is refused, and the old rules stay: " + refusal_);
  } catch (const std::exception& failure) {
    refusal_ = failure.what();
    observer_.warn("the changed contest file cannot be taken up yet: " + refusal_);
  }
  return versions_.back();
}

const ContestVersion& LiveContest::version_of(const Contest& contest) const {
  const std::scoped_lock lock(mutex_);
  return *std::ranges::find(versions_, &contest, [](const ContestVersion& one) { return &one.contest; });
}

std::string LiveContest::refusal() const {
  const std::scoped_lock lock(mutex_);
  return refusal_;
}

}  // namespace opjudge::service
