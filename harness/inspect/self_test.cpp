// Judges the catalogue of test submissions.
#include "harness/inspect/self_test.hpp"

#include <deque>

#include "harness/contest/contest_file.hpp"
#include "harness/intake/tree.hpp"
#include "harness/judge/seed.hpp"
#include "harness/languages/python/interpreter.hpp"
#include "harness/queue/scheduler/scheduler.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

struct TestSubmission {
  std::string expected;
  TeamFiles entry;
  fs::path file;
  Contest contest;
};

std::deque<TestSubmission> find_test_submissions(Catalogue& catalogue, const Backend& backend,
                                                 const std::string& only, const std::string& python) {
  const bool has_python = find_interpreter(python).obstacle.empty();
  const Contest smoke = suite_contest(catalogue, "smoke");
  std::deque<TestSubmission> found;
  for (const fs::path& tree : visible_children(layout::share() / "catalogue")) {
    if (tree.filename() == "shared" || (!only.empty() && tree.filename() != only)) continue;
    for (const TeamFiles& entry : scan_tree(tree, catalogue).entries) {
      for (const fs::path& file : entry.files) {
        const bool excluded =
            !backend.test_exclusion.empty() && fs::exists(file.parent_path() / backend.test_exclusion);
        const bool portable = has_python && language_of(file)->fit(file, backend) == Fit::portable;
        if (excluded || (extension_of(file) != backend.test_extension && !portable)) continue;
        const fs::path rules = file.parent_path() / "contest.yaml";
        Contest contest = fs::exists(rules) ? load_contest(catalogue, rules, "") : smoke;
        contest.python = python;
        if (tree.filename() == name_of(Verdict::time_limit)) contest.limits.call_time = Seconds{0.5};
        found.push_back({tree.filename(), entry, file, std::move(contest)});
      }
    }
  }
  return found;
}

bool ended_as(std::string_view outcome, const Status& status) {
  const std::string verdict = name_of(status.verdict);
  if (status.accepted()) return outcome == verdict;
  return outcome.starts_with(verdict + ": ") && contains(status.reason, outcome.substr(verdict.size() + 2));
}

}  // namespace

bool SelfTestRow::passed() const {
  const Verdict verdict = entry.status.verdict;
  if (expected != unfair_tree) return name_of(verdict) == expected && contains(entry.status.reason, expected_words);
  if (std::ranges::none_of(outcomes, [&](const std::string& outcome) { return ended_as(outcome, entry.status); }))
    return false;
  if (verdict != Verdict::accepted) return true;
  return std::ranges::all_of(entry.variants.at(0).cases, [&](const CaseResult& result) {
    return result.time_us >= (least_us > 0 ? least_us : result.floor_us) &&
           std::cmp_greater_equal(result.samples, fewest_samples);
  });
}

std::vector<SelfTestRow> self_test(Device& device, const std::string& only, const std::string& python,
                                   Observer& observer) {
  Catalogue catalogue;
  const std::deque<TestSubmission> tests = find_test_submissions(catalogue, device.backend(), only, python);
  std::vector<Assignment> assignments;
  assignments.reserve(tests.size());
  for (const TestSubmission& test : tests) {
    const Operator& op = *test.entry.op;
    // A fixed seed, because a few submissions are caught at a case that depends on the data.
    assignments.push_back(
        {Submission::of(test.entry.team, op, gather_sources({test.file}, test.contest.limits.source_size)),
         {&test.contest, test.contest.find(op.name), {.seed = parse_seed("1")}}});
  }
  std::vector<SelfTestRow> rows;
  std::size_t judged = 0;
  for (JudgeResult& result : judge_all(std::move(assignments), device, observer, {})) {
    const TestSubmission& test = tests[judged++];
    // As where PyTorch was not built for this device.
    if (result.entry.status.verdict == Verdict::skipped && result.entry.language == "python") continue;
    const auto beside = [&](const char* name) { return read_if_present(test.file.parent_path() / name); };
    rows.push_back({test.expected, replace_all(beside("reason.txt"), "\n", ""),
                    parse_number("0" + beside("least_us.txt")), split(beside("outcomes.txt"), '\n'),
                    std::move(result.entry)});
  }
  return rows;
}

}  // namespace opjudge
