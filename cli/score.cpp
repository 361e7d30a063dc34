// opjudge score: judges a tree and writes its leaderboards.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "harness/confine/launcher.hpp"
#include "harness/confine/layers.hpp"
#include "scoring/text_report.hpp"

namespace opjudge::cli {
namespace {

// A team's name may hold commas, so --team is repeated and never split.
std::vector<Submission> chosen_submissions(const Tree& tree, const Arguments& arguments,
                                           const std::vector<const Event*>& events) {
  Strings known;
  for (const Submission& submission : tree.submissions) {
    if (known.empty() || known.back() != submission.team) known.push_back(submission.team);
  }
  Strings teams;
  for (const std::string& typed : arguments.teams)
    teams.push_back(contains(known, typed) ? typed : choice("--team", typed, known, ""));
  std::vector<Submission> chosen = tree.submissions;
  std::erase_if(chosen, [&](const Submission& submission) {
    return (!teams.empty() && !contains(teams, submission.team)) ||
           std::ranges::find(events, submission.op, &Event::op) == events.end();
  });
  return chosen;
}

void prepare_results_folder(const fs::path& folder) {
  if (folder.empty()) throw InputError("score needs --out DIR, the folder for the results");
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (!failure && access(folder.c_str(), W_OK) != 0) failure.assign(errno, std::generic_category());
  if (failure) throw InputError(fmt::format("--out: cannot write to {}: {}", folder.string(), failure.message()));
}

Exit score(const Arguments& arguments) {
  const Output output(arguments);
  Catalogue catalogue;
  const Contest contest = chosen_contest(arguments, catalogue, "contest");
  const std::vector<const Event*> events = chosen_events(arguments, catalogue, contest);
  const Tree tree = scan_tree(arguments.operand, catalogue);
  Console console;
  for (const std::string& warning : tree.warnings) console.warn(warning);

  const Batch batch{.contest = contest,
                    .submissions = chosen_submissions(tree, arguments, events),
                    .results = arguments.out,
                    .backends = chosen_backends(arguments, contest),
                    .device = chosen_device(arguments),
                    .settings = chosen_settings(arguments, events)};
  const bool anything = std::ranges::any_of(batch.submissions, [&](const Submission& submission) {
    return std::ranges::any_of(batch.backends,
                               [&](const std::string& backend) { return !submission.candidates(backend).empty(); });
  });
  if (!anything) {
    throw InputError(fmt::format("{} holds no entry to judge on {}; an entry is <tree>/<team>/<operator>.<ext>",
                                 arguments.operand, join(batch.backends, " or ")));
  }
  if (!arguments.unconfined && !is_confined(available_layers())) {
    throw Unavailable(
        "this machine cannot confine submissions; `opjudge doctor` says why, and --unconfined runs them with all "
        "of your rights");
  }
  prepare_results_folder(batch.results);

  const BatchResult result = score_tree(batch, console);
  console.clear();
  output.print(to_text(result.leaderboard, palette_for(STDOUT_FILENO)), to_document(result.leaderboard));
  console.note("results: " + (batch.results / "leaderboard.yaml").string());
  const bool all_skipped =
      std::ranges::all_of(result.verdicts, [](Verdict verdict) { return verdict == Verdict::skipped; });
  return result.judge_failed || all_skipped ? Exit::judge_failed : Exit::success;
}

}  // namespace

Command score_command() {
  return {.name = "score",
          .summary = "Judge a tree of submissions on every usable back end, and write the leaderboards",
          .example = "opjudge score submissions --out results --suite quick",
          .operand = "TREE",
          .flags = {"--out", "--contest", "--suite", "--backend", "--device", "--operator", "--variant", "--team",
                    "--seed", "--time-limit", "--memory-limit", "--unconfined", "--operators", "--format"},
          .run = score};
}

}  // namespace opjudge::cli
