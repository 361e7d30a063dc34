// opjudge rejudge: judges a folder's kept sources under today's rules, and prints what changed.
#include "harness/queue/rejudge.hpp"

#include <nlohmann/json.hpp>

#include "cli/from_record.hpp"
#include "cli/run_report.hpp"

namespace opjudge::cli {
namespace {

Document position_document(const Position& position) {
  return {{"verdict", position.verdict ? Document(name_of(*position.verdict)) : Document()},
          {"rank", position.rank ? Document(*position.rank) : Document()}};
}

class RejudgeCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_teams(flags, teams_);
    flags.toggle("--dry-run", dry_run_, "Judge and print what would change, but record nothing");
    declare_stale_before(flags, stale_before_);
    flags.toggle("--due", only_due_, "Judge only what is due, and not what is current");
    options_.declare(flags);
    slurm_.declare(flags);
    slurm_.declare_tasks(flags);
    flags.excludes("--due", "--stale-before");
    flags.excludes("--slurm", "--dry-run");
  }

  Exit run(const Flags& /*flags*/) override {
    const auto start = Clock::now();
    FromRecord from(options_);
    from.settings.slurm = slurm_.chosen();
    if (!slurm_.is_used) options_.contest.require_confinement();
    RejudgingScope scope{.teams = teams_, .operators = from.operators, .dry_run = dry_run_};
    if (!only_due_) scope.request = {.before = stale_before_, .reference_too = teams_.empty()};
    const Rejudging done = rejudge(from.folder, from.settings, scope, from.console);
    const RunSummary& summary = done.summary;
    from.console.note(summary_of(summary, Clock::now() - start));
    print(done.changes);
    const bool has_skipped_all = !summary.verdicts.empty() && summary.all_skipped();
    return summary.judge_failed || has_skipped_all ? Exit::judge_failed : Exit::success;
  }

 private:
  void print(const std::vector<Change>& changes) const {
    Table table({"team", "board", "device", "was", dry_run_ ? "would be" : "is", "reason"});
    Document document{{"format", 1}, {"recorded", !dry_run_}, {"changes", Document::array()}};
    for (const Change& change : changes) {
      const bool on_board = !change.operator_name.empty();
      table.add(
          {change.team, change.board(), change.device, change.before.text(), change.after.text(), change.reason});
      document["changes"].push_back({{"team", change.team},
                                     {"operator", on_board ? Document(change.operator_name) : Document()},
                                     {"variant", on_board ? Document(change.variant) : Document()},
                                     {"backend", change.backend},
                                     {"device", change.device},
                                     {"before", position_document(change.before)},
                                     {"after", position_document(change.after)},
                                     {"reason", change.reason}});
    }
    const std::string text =
        changes.empty() ? "No verdict or rank has changed.\n" : table.render(Output::palette());
    options_.output.print(text + (dry_run_ ? "Nothing was recorded.\n" : ""), document);
  }

  RecordOptions options_;
  Strings teams_;
  std::string stale_before_;
  bool dry_run_ = false, only_due_ = false;
  SlurmOptions slurm_;
};

}  // namespace

CommandEntry rejudge_command() {
  return {"rejudge", "Judge a results folder's kept sources under today's rules, and show what changed",
          "opjudge rejudge results --operator gemm --dry-run", std::make_shared<RejudgeCommand>()};
}

}  // namespace opjudge::cli
