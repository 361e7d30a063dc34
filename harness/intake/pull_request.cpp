// Reviews a pull request.
#include "harness/intake/pull_request.hpp"

#include "harness/intake/gate.hpp"
#include "harness/intake/tree.hpp"
#include "harness/judge/reference_times.hpp"

namespace opjudge {
namespace {

bool is_unchanged(const Tree& before, const TeamFiles& now, const Backend& backend, const Sources& sources,
                  Bytes limit) {
  return std::ranges::any_of(before.entries, [&](const TeamFiles& old) {
    if (folded(old.team) != folded(now.team) || old.op != now.op || old.candidates(backend).empty()) return false;
    const Sources earlier = gather_sources(old.candidates(backend), limit);
    return earlier.name == sources.name && earlier.digest() == sources.digest();
  });
}

using UnusableBackends = std::vector<std::pair<const Backend*, std::string>>;  // each with the cause

// It is skipped unless it fails to compile, for the best of those back ends whose compiler is here.
Entry compile_without_device(const Submission& submission, const Rules& rules, const UnusableBackends& causes,
                             Observer& observer) {
  Entry entry = entry_without_device(submission, *rules.of_operator, *causes.front().first, causes.front().second);
  const std::string& wish = rules.contest->architecture;
  for (const Backend* backend : backends_of(submission.sources.path)) {
    if (std::ranges::count(causes, backend, &UnusableBackends::value_type::first) == 0) continue;
    try {
      observer.progress(0, "compiling " + submission.sources.name);
      const Program program = build_for(
          submission, rules, {backend, backend->takes_architecture(wish) ? wish : backend->usual_architecture});
      observer.built(program);
      const Status status = program.status(rules.of_operator->variants);
      if (status.accepted()) entry.status.reason += " It compiles, and has not been run.";
      if (status.accepted() || !is_result(status.verdict)) return entry;
      entry.status = status;
      for (VariantResult& variant : entry.variants) variant.status = status;
      return entry;
    } catch (const Unavailable&) {
      continue;
    }
  }
  return entry;
}

// A file that another back end has judged, through a mapping header, is not skipped.
void review_entry(const ReviewRequest& request, const Tree& before, const TeamFiles& entry, Review& review,
                  Observer& observer) {
  const Rules rules{&request.contest, request.contest.find(entry.op->name)};
  if (rules.of_operator == nullptr) return review.notes.push_back(entry.op->name + " is not part of this contest.");
  const Bytes limit = request.contest.limits.source_size;
  std::vector<fs::path> judged;
  std::map<fs::path, UnusableBackends> causes;
  for (const Backend* backend : request.backends) {
    const std::vector<fs::path> files = entry.candidates(*backend);
    if (files.empty()) continue;
    const Submission submission = Submission::of(entry.team, *entry.op, gather_sources(files, limit));
    if (is_unchanged(before, entry, *backend, submission.sources, limit)) continue;
    try {
      LocalDevice device(*backend, request.device);
      Entry result = judge(submission, rules, device, observer).entry;
      if (request.with_reference) add_recent_reference_times(result, rules, device, observer);
      review.entries.push_back(std::move(result));
      judged.push_back(files[0]);
    } catch (const Unavailable& cause) {
      causes[files[0]].emplace_back(backend, cause.what());
    }
  }
  for (const auto& [file, unusable] : causes) {
    if (std::ranges::count(judged, file) > 0) continue;
    const Submission submission =
        Submission::of(entry.team, *entry.op, gather_sources(entry.candidates(*unusable.front().first), limit));
    review.entries.push_back(compile_without_device(submission, rules, unusable, observer));
  }
}

}  // namespace

Review::Outcome Review::outcome() const {
  const auto count = [&](auto test) {
    return std::ranges::count_if(entries, test, [](const Entry& entry) { return entry.status.verdict; });
  };
  if (!refusals.empty() || count([](Verdict one) { return is_result(one) && one != Verdict::accepted; }) > 0)
    return Outcome::rejected;
  const bool all_skipped = !entries.empty() && count([](Verdict one) { return one != Verdict::skipped; }) == 0;
  return all_skipped || count([](Verdict one) { return one == Verdict::judge_error; }) > 0 ? Outcome::not_judged
                                                                                           : Outcome::accepted;
}

Review review_pull_request(const ReviewRequest& request, Observer& observer) {
  const fs::path& root = request.repository.root();
  const Admission admission =
      admit_changes(request.repository.changes(request.tree), request.tree, request.contest, request.author);
  Review review{admission.refusals};
  if (!review.refusals.empty() || !fs::is_directory(root / request.tree)) return review;
  const fs::path old_tree = request.base / request.tree;
  const Tree before = fs::is_directory(old_tree) ? scan_tree(old_tree, request.catalogue, admission.teams) : Tree{};
  const Tree after = scan_tree(root / request.tree, request.catalogue, admission.teams);
  for (const std::string& warning : after.warnings)
    review.notes.push_back(printable(replace_all(warning, (root / "").string(), "")));
  for (const TeamFiles& entry : after.entries) review_entry(request, before, entry, review, observer);
  if (review.entries.empty()) review.notes.emplace_back("No submission has changed.");
  return review;
}

}  // namespace opjudge
