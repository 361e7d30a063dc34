// opjudge score: takes a tree into the record, judges what is due, and writes the leaderboards.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/run_report.hpp"
#include "harness/intake/git.hpp"
#include "harness/intake/tree_intake.hpp"
#include "harness/queue/scoring_run.hpp"
#include "harness/results/private_files.hpp"
#include "harness/results/results.hpp"
#include "scoring/reports/reports.hpp"
#include "scoring/reports/text_report.hpp"

namespace opjudge::cli {
namespace {

Shard parse_shard(const std::string& text) {
  const Strings parts = split(text, '/');
  if (parts.size() != 2 || parse_positive(parts[0]) > parse_positive(parts[1]))
    throw InputError("'" + text + "' is not like 1/4, with the first number from 1 to the second");
  return {static_cast<std::size_t>(parse_positive(parts[0])), static_cast<std::size_t>(parse_positive(parts[1]))};
}

PythonEntries python_entries_in(const Tree& tree) {
  for (const TeamFiles& entry : tree.entries) {
    for (const fs::path& file : entry.files) {
      if (language_of(file)->name() == "python") return PythonEntries::possible;
    }
  }
  return PythonEntries::none;
}

void print_plan(const RunPlan& plan, const std::vector<JudgingSummary>& leaving, const Output& output) {
  Table table({"team", "operator", "device", "why"});
  Document document{{"format", 1}, {"due", Document::array()}};
  const auto add = [&](const char* list, const std::string& team, const std::string& operator_name,
                       const std::string& backend, const std::string& device, const std::string& why) {
    table.add({team, operator_name, device, why});
    document[list].push_back(
        {{"team", team}, {"operator", operator_name}, {"backend", backend}, {"device", device}, {"why", why}});
  };
  for (const DueJudging& due : plan.due)
    add("due", due.submission.team, due.submission.operator_name, due.backend, due.model, describe(due.why));
  for (const JudgingSummary& gone : leaving)
    add("pruned", gone.submission.team, gone.submission.operator_name, gone.backend(), gone.device,
        "would be pruned");
  document.update({{"unchanged", plan.unchanged}, {"estimate_s", std::round(plan.estimate.count())}});
  const std::string rows = plan.due.empty() && leaving.empty() ? "" : table.render(Output::palette());
  output.print(fmt::format("{}{} to judge, in about {}; {} unchanged\n", rows, plan.due.size(),
                           format_roughly(plan.estimate), plan.unchanged),
               document);
}

class ScoreCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("TREE", tree_);
    flags.text({"--out", "DIR", "The folder for the results"}, out_);
    contest_.declare(flags);
    contest_.declare_suite(flags);
    device_.declare(flags);
    selection_.declare(flags);
    declare_teams(flags, teams_);
    flags.toggle("--force", force_, "Judge unchanged entries too");
    declare_stale_before(flags, stale_before_);
    flags.toggle("--prune", prune_, "Withdraw the submissions whose files have left the tree");
    flags.toggle("--dry-run", dry_run_, "Say what would be judged and about how long it would take");
    flags.value({"--recheck", "TIME", "How often to look for drift; by default 5min"}, recheck_, parse_duration);
    flags.value({"--shard", "I/N", "Only the I-th of N parts of the tree, counting from 1"}, shard_, parse_shard);
    slurm_.declare(flags);
    slurm_.declare_tasks(flags);
    contest_.declare_limits(flags);
    contest_.declare_unconfined(flags);
    output_.declare(flags);
    flags.require("--out");
    flags.excludes("--slurm", "--shard");
  }

  Exit run(const Flags& /*flags*/) override {
    const auto start = Clock::now();
    Console console;
    RuleFlags rule_flags = contest_.rule_flags_with_usual_file();
    rule_flags.origin.encoding = contest_encoding_of(out_);
    LoadedContest loaded = named_contest(rule_flags, "contest");
    selection_.take_in_named_variants(loaded.contest);
    const Tree tree = scan_tree(tree_, *loaded.catalogue);
    for (const std::string& warning : tree.warnings) console.warn(warning);
    upgrade_results(out_);
    const auto folder = std::make_shared<const ContestFolder>(out_, std::move(loaded));
    const Contest& contest = folder->contest();
    const std::vector<const OperatorRules*> operators = selection_.chosen(*folder->loaded()->catalogue, contest);
    DriverSettings settings = driver_settings(contest, operators);
    const std::vector<TeamFiles> entries = chosen_entries(tree, operators, device_.chosen(contest));
    require_private(contest, {tree_, out_}, python_entries_in(tree));

    const TreeIntake intake(*folder);
    const std::vector<JudgingSummary> leaving = prune_ ? intake.orphans(tree) : std::vector<JudgingSummary>{};
    if (dry_run_) {
      std::vector<TeamHistory> histories = intake.submit(entries, settings.backends, true);
      print_plan(plan_what_is_due(folder, settings, request(), std::move(histories), console), leaving, output_);
      return Exit::success;
    }
    if (!slurm_.is_used) contest_.require_confinement();
    prepare_folder("--out", out_);
    folder->adopt();
    if (prune_) intake.prune(tree);
    for (const JudgingSummary& gone : leaving)
      console.note(
          fmt::format("pruned {} {}/{}", gone.backend(), gone.submission.team, gone.submission.source.file));
    settings.histories.emplace();
    for (const TeamHistory& history : intake.submit(entries, settings.backends, false))
      settings.histories->insert({history.key()});

    const RunSummary summary = judge_what_is_due(folder, settings, request(), console);
    console.note(summary_of(summary, Clock::now() - start));
    const Leaderboard leaderboard = publish(folder->record(), console);
    console.note("results: " + (folder->path() / "leaderboard.yaml").string());
    output_.print(to_text(leaderboard, Output::palette()), to_document(leaderboard));
    // One shard may well hold only files for another back end.
    return summary.judge_failed || (!shard_ && summary.all_skipped()) ? Exit::judge_failed : Exit::success;
  }

 private:
  DriverSettings driver_settings(const Contest& contest, const std::vector<const OperatorRules*>& operators) const {
    DriverSettings settings{.role = shard_ ? DriverRole::part : DriverRole::command,
                            .backends = device_.chosen_names(contest),
                            .options = selection_.judge_options(operators),
                            .devices = {device_.number},
                            .slurm = slurm_.chosen()};
    if (recheck_) settings.recheck_interval = *recheck_;
    settings.options.commit = commit_at(tree_);
    return settings;
  }

  std::optional<RejudgingRequest> request() const {
    if (!force_ && teams_.empty() && stale_before_.empty()) return std::nullopt;
    return RejudgingRequest{.before = stale_before_, .reference_too = force_ || teams_.empty()};
  }

  std::vector<TeamFiles> chosen_entries(const Tree& tree, const std::vector<const OperatorRules*>& operators,
                                        const std::vector<const Backend*>& backends) const {
    const std::vector<TeamFiles> entries = select_entries(tree, teams_, operators, backends);
    if (entries.empty())
      throw InputError(
          fmt::format("{} holds no submission to judge on {}; a submission is <tree>/<team>/<operator>.<ext>",
                      tree_, either_of(backends)));
    return select_shard(entries, shard_.value_or(Shard{}));
  }

  std::string tree_, out_, stale_before_;
  ContestOptions contest_;
  DeviceOptions device_;
  SelectionOptions selection_;
  SlurmOptions slurm_;
  Strings teams_;
  bool force_ = false, prune_ = false, dry_run_ = false;
  std::optional<Seconds> recheck_;
  std::optional<Shard> shard_;
  Output output_;
};

}  // namespace

CommandEntry score_command() {
  return {"score", "Judge what is new or changed in a tree, on every usable device, and write the leaderboards",
          "opjudge score submissions --out results --suite quick", std::make_shared<ScoreCommand>()};
}

}  // namespace opjudge::cli
