// opjudge score: takes a tree into the record, judges what is due, and writes the leaderboards.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/batch_report.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "harness/contest/contest_file.hpp"
#include "harness/organize/final.hpp"
#include "harness/organize/git.hpp"
#include "harness/organize/results.hpp"
#include "harness/organize/slurm.hpp"
#include "harness/organize/tree_intake.hpp"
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

void print_plan(const BatchPlan& plan, const std::vector<JudgingSummary>& leaving, const Output& output) {
  Table table({"team", "operator", "device", "why"});
  Document document{{"format", 1}, {"due", Document::array()}};
  const auto add = [&](const char* list, const std::string& team, const std::string& operator_name,
                       const std::string& backend, const std::string& device, const std::string& why) {
    table.add({team, operator_name, device, why});
    document[list].push_back(
        {{"team", team}, {"operator", operator_name}, {"backend", backend}, {"device", device}, {"why", why}});
  };
  for (const BatchPlan::Item& item : plan.due)
    add("due", item.team, item.operator_name, item.backend, item.device, describe(item.why));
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
    flags.value({"--final", "N", "Then measure each board's first N again, in alternation on one card"}, places_,
                parse_positive);
    flags.text({"--final-contest", "FILE", "A contest file with what is different in the final"}, final_contest_);
    flags.value({"--shard", "I/N", "Only the I-th of N parts of the tree, counting from 1"}, shard_, parse_shard);
    flags.toggle("--slurm", slurm_, "Judge in a Slurm job array, over a shared folder");
    flags.texts({"--slurm-arg", "ARG", "One more option for sbatch, as in --slurm-arg=--gpus=1"}, sbatch_options_);
    flags.value({"--tasks", "N", "The job array's size; by default one task for eight entries"}, tasks_,
                parse_positive);
    contest_.declare_limits(flags);
    contest_.declare_unconfined(flags);
    output_.declare(flags);
    flags.require("--out");
    flags.needs("--slurm-arg", "--slurm");
    flags.needs("--tasks", "--slurm");
    flags.needs("--final-contest", "--final");
    flags.excludes("--slurm", "--shard");
    flags.excludes("--final", "--slurm");
    flags.excludes("--final", "--shard");
  }

  Exit run(const Flags& flags) override {
    const auto start = Clock::now();
    Console console;
    Catalogue catalogue;
    Contest contest = contest_.load(catalogue, "contest");
    selection_.take_in_named_variants(contest);
    const std::vector<const OperatorRules*> operators = selection_.chosen(catalogue, contest);
    const Tree tree = scan_tree(tree_, catalogue);
    for (const std::string& warning : tree.warnings) console.warn(warning);
    Contest final_contest =
        final_contest_.empty() ? contest : load_contest(catalogue, final_contest_, "", &contest);
    contest_.override_limits(final_contest);

    const std::unique_ptr<Record> record = open_record(out_, contest_.stored_rules(contest));
    const Batch batch = batch_for(contest, *record, operators);
    const std::vector<TeamFiles> entries = chosen_entries(tree, operators, batch);
    const TreeIntake intake(batch);
    const std::vector<JudgingSummary> leaving = prune_ ? intake.orphans(tree) : std::vector<JudgingSummary>{};
    if (dry_run_) {
      print_plan(plan_batch(batch, intake.submit(entries, true), console), leaving, output_);
      return Exit::success;
    }
    if (!slurm_) contest_.require_confinement();
    prepare_folder("--out", out_);
    adopt_rules(*record, &contest);
    if (prune_) intake.prune(tree);
    for (const JudgingSummary& gone : leaving)
      console.note(
          fmt::format("pruned {} {}/{}", gone.backend(), gone.submission.team, gone.submission.source.file));

    BatchResult result = slurm_ ? score_on_slurm(slurm_batch(flags, batch, entries.size()), batch, entries, console)
                                : run_batch(batch, intake.submit(entries, false), console);
    console.note(summary_of(result, Clock::now() - start));
    Leaderboard leaderboard = publish(*record, console);
    console.note("results: " + (record->path() / "leaderboard.yaml").string());
    if (places_) {
      FinalResult held = hold_final(batch, operators, *places_, final_contest, console);
      result.judge_failed |= held.judge_failed;
      leaderboard = std::move(held.leaderboard);
    }
    output_.print(to_text(leaderboard, Output::palette()), to_document(leaderboard));
    // One shard may well hold only files for another back end.
    return result.judge_failed || (!shard_ && result.all_skipped()) ? Exit::judge_failed : Exit::success;
  }

 private:
  Batch batch_for(const Contest& contest, const Record& record,
                  const std::vector<const OperatorRules*>& operators) const {
    Batch batch{.contest = contest,
                .record = record,
                .backends = device_.chosen(contest),
                .device = device_.number,
                .options = selection_.judge_options(operators),
                .stale_before = stale_before_,
                .reference_too = force_ || (!stale_before_.empty() && teams_.empty())};
    if (recheck_) batch.recheck_interval = *recheck_;
    if (stale_before_.empty() && (force_ || !teams_.empty())) batch.stale_before = system_time().timestamp();
    batch.options.commit = commit_at(tree_);
    return batch;
  }

  std::vector<TeamFiles> chosen_entries(const Tree& tree, const std::vector<const OperatorRules*>& operators,
                                        const Batch& batch) const {
    const std::vector<TeamFiles> entries = select_entries(tree, teams_, operators, batch.backends);
    if (entries.empty())
      throw InputError(fmt::format("{} holds no entry to judge on {}; an entry is <tree>/<team>/<operator>.<ext>",
                                   tree_, either_of(batch.backends)));
    return select_shard(entries, shard_.value_or(Shard{}));
  }

  // The tasks get the moment of a --force rather than the flag, so that one which is submitted again does not start
  // over.
  SlurmBatch slurm_batch(const Flags& flags, const Batch& batch, std::size_t entries) const {
    Strings command{fs::read_symlink("/proc/self/exe"), "score", fs::absolute(tree_)};
    for (const auto& [flag, value] : flags.given(
             {"--out", "--contest", "--suite", "--backend", "--device", "--operator", "--variant", "--team",
              "--seed", "--time-limit", "--memory-limit", "--operators", "--rules", "--python", "--recheck"}))
      command.push_back(flag + "=" + value);
    if (!batch.stale_before.empty()) command.push_back("--stale-before=" + batch.stale_before);
    if (contest_.unconfined) command.emplace_back("--unconfined");
    return {command, sbatch_options_,
            std::min(tasks_ ? static_cast<std::size_t>(*tasks_) : (entries + 7) / 8, entries), out_};
  }

  std::string tree_, out_, stale_before_, final_contest_;
  ContestOptions contest_;
  DeviceOptions device_;
  SelectionOptions selection_;
  Strings teams_, sbatch_options_;
  bool force_ = false, prune_ = false, dry_run_ = false, slurm_ = false;
  std::optional<Seconds> recheck_;
  std::optional<int> places_, tasks_;
  std::optional<Shard> shard_;
  Output output_;
};

}  // namespace

CommandEntry score_command() {
  return {"score", "Judge what is new or changed in a tree, on every usable device, and write the leaderboards",
          "opjudge score submissions --out results --suite quick", std::make_shared<ScoreCommand>()};
}

}  // namespace opjudge::cli
