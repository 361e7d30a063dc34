// What the commands that judge from a results folder alone share.
#include "cli/from_record.hpp"

#include "cli/served_profile.hpp"
#include "harness/results/private_files.hpp"
#include "harness/results/results.hpp"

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
  upgrade_results(options.folder);
  folder =
      std::make_shared<ContestFolder>(options.folder, todays_contest(options.folder, options.contest.rule_flags()));
  require_private(folder->contest(), {options.folder});
  const std::vector<const OperatorRules*> chosen =
      options.selection.chosen(*folder->loaded()->catalogue, folder->contest());
  operators = operator_names(chosen);
  settings = {.backends = options.device.chosen_names(folder->contest()),
              .options = options.selection.judge_options(chosen),
              .devices = {options.device.number},
              .profile = served_profile};
}

}  // namespace opjudge::cli
