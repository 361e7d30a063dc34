// What the commands that judge from a results folder alone share.
#include "cli/from_record.hpp"

#include "harness/organize/results.hpp"

namespace opjudge::cli {

void RecordOptions::declare(Flags& flags) {
  flags.operand("DIR", folder);
  contest.declare(flags);
  device.declare(flags);
  selection.declare_operator(flags);
  selection.declare_seed(flags);
  contest.declare_limits(flags);
  contest.declare_unconfined(flags);
  output.declare(flags);
}

FromRecord::FromRecord(const RecordOptions& options) {
  require_results(options.folder);
  options.contest.add_operators(catalogue);
  TodaysRules today = todays_rules(options.folder, options.contest.file, catalogue, options.kept_rules);
  contest = std::move(today.contest);
  options.contest.override_limits(contest);
  options.contest.require_confinement();
  record = open_record(options.folder, options.contest.stored_rules(contest, today.origin));
  operators = options.selection.chosen(catalogue, contest);
  batch.emplace(Batch{contest, *record, options.device.chosen(contest), options.device.number,
                      options.selection.judge_options(operators)});
}

}  // namespace opjudge::cli
