// opjudge rejudge: judges a folder's kept sources under today's rules, and prints what changed.
#include "harness/organize/rejudge.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/batch_report.hpp"
#include "cli/from_record.hpp"

namespace opjudge::cli {
namespace {

std::string position_text(const Position& position) {
  Strings parts;
  if (position.verdict) parts.push_back(name_of(*position.verdict));
  if (position.rank) parts.push_back(fmt::format("rank {}", *position.rank));
  return parts.empty() ? "-" : join(parts);
}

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
    flags.toggle("--close-entries", close_entries_,
                 "Judge nothing, and only measure new close entries in alternation");
    flags.toggle("--kept-rules", options_.kept_rules,
                 "Use the folder's copy of its contest, not the file as it is today");
    options_.declare(flags);
    flags.excludes("--kept-rules", "--contest");
  }

  Exit run(const Flags& /*flags*/) override {
    const auto start = Clock::now();
    FromRecord from(options_);
    Batch& batch = from.batch.value();
    batch.stale_before = stale_before_.empty() ? system_time().timestamp() : stale_before_;
    batch.reference_too = teams_.empty();
    batch.only_close_entries = close_entries_;
    const Rejudging done = rejudge(batch, teams_, from.operators, dry_run_, from.console);
    from.console.note(summary_of(done.result, Clock::now() - start));
    print(done.changes);
    return done.result.judge_failed || done.result.all_skipped() ? Exit::judge_failed : Exit::success;
  }

 private:
  void print(const std::vector<Change>& changes) const {
    Table table({"team", "board", "device", "was", dry_run_ ? "would be" : "is", "reason"});
    Document document{{"format", 1}, {"recorded", !dry_run_}, {"changes", Document::array()}};
    for (const Change& change : changes) {
      const bool on_board = !change.operator_name.empty();
      table.add({change.team, on_board ? change.operator_name + " " + change.variant : "standings", change.device,
                 position_text(change.before), position_text(change.after), change.reason});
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
  bool dry_run_ = false, close_entries_ = false;
};

}  // namespace

CommandEntry rejudge_command() {
  return {"rejudge", "Judge a results folder's kept sources under today's rules, and show what changed",
          "opjudge rejudge results --operator gemm --dry-run", std::make_shared<RejudgeCommand>()};
}

}  // namespace opjudge::cli
