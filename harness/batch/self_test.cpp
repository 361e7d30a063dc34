// Judges the catalogue of test submissions.
#include "harness/batch/self_test.hpp"

#include "harness/batch/parallel.hpp"
#include "harness/contest/tree.hpp"
#include "harness/layout.hpp"
#include "harness/referee/stopping_rule.hpp"

namespace opjudge {
namespace {

struct Specimen {
  std::string expected;
  Submission submission;
  fs::path file;
  Contest contest;
  Compiled compiled;

  const Event& event() const { return *contest.find(submission.op->name); }
};

std::vector<Specimen> gather(Catalogue& catalogue, const std::string& backend, const std::string& only) {
  const Contest smoke = suite_contest(catalogue, "smoke");
  std::vector<Specimen> specimens;
  for (const fs::path& tree : visible_children(layout::share() / "catalogue")) {
    if (tree.filename() == "shared" || (!only.empty() && tree.filename() != only)) continue;
    for (const Submission& submission : scan_tree(tree, catalogue).submissions) {
      for (const fs::path& file : submission.candidates(backend == "cpu" ? "cpu" : "cuda")) {
        if (backend == "hip" && fs::exists(file.parent_path() / "nvidia_only")) continue;
        const fs::path rules = file.parent_path() / "contest.yaml";
        Contest contest = fs::exists(rules) ? load_contest(catalogue, rules, "") : smoke;
        if (tree.filename() == name_of(Verdict::time_limit)) contest.limits.call_time = Seconds{0.5};
        specimens.push_back({tree.filename(), submission, file, std::move(contest), {}});
      }
    }
  }
  return specimens;
}

bool ended_as(std::string_view outcome, const Ruling& ruling) {
  const std::string verdict = name_of(ruling.verdict);
  if (ruling.accepted()) return outcome == verdict;
  return outcome.starts_with(verdict + ": ") && contains(ruling.reason, outcome.substr(verdict.size() + 2));
}

}  // namespace

bool SelfTestRow::passed() const {
  const Verdict verdict = entry.ruling.verdict;
  if (expected != unfair_tree) return name_of(verdict) == expected && contains(entry.ruling.reason, expected_words);
  if (std::ranges::none_of(outcomes, [&](const std::string& outcome) { return ended_as(outcome, entry.ruling); }))
    return false;
  if (verdict != Verdict::accepted) return true;
  return std::ranges::all_of(entry.variants.at(0).cases, [&](const CaseResult& result) {
    return result.time_us >= (least_us > 0 ? least_us : result.floor_us) &&
           std::cmp_greater_equal(result.samples, StoppingRule::fewest_samples);
  });
}

std::vector<SelfTestRow> self_test(Judge& judge, const std::string& only, Observer& observer) {
  Catalogue catalogue;
  std::vector<Specimen> specimens = gather(catalogue, judge.backend(), only);
  const auto total = static_cast<double>(specimens.size());
  in_parallel(
      specimens.size(),
      [&](std::size_t i) {
        Specimen& one = specimens[i];
        one.compiled = compile_submission(gather_sources({one.file}, one.contest.limits.source_size), one.event(),
                                          judge.toolchain(), one.contest.limits, one.event().forbidden);
      },
      [&](std::size_t done) {
        observer.progress(static_cast<double>(done) / total, "compiling for " + judge.backend());
      });

  // A fixed seed, because a few submissions are caught at a case that depends on the data.
  const JudgeSettings settings{.seed = parse_seed("1")};
  std::vector<SelfTestRow> rows;
  for (const Specimen& one : specimens) {
    observer.progress(static_cast<double>(rows.size()) / total, judge.backend() + " " + one.submission.team);
    const auto beside = [&](const char* name) {
      return replace_all(read_if_present(one.file.parent_path() / name), "\n", "");
    };
    rows.push_back(
        {one.expected, beside("reason.txt"), parse_number("0" + beside("least_us.txt")),
         split(read_if_present(one.file.parent_path() / "outcomes.txt"), '\n'),
         judge.judge(one.submission.team, one.event(), one.compiled, one.contest, settings, unheard).entry});
  }
  return rows;
}

}  // namespace opjudge
