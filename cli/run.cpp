// opjudge run: judges one file.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/single.hpp"
#include "harness/contest/tree.hpp"
#include "scoring/text_report.hpp"

namespace opjudge::cli {
namespace {

Exit run(const Arguments& arguments) {
  const Output output(arguments);
  Catalogue catalogue;
  const Contest contest = chosen_contest(arguments, catalogue, "quick");
  const fs::path file = checked_file(arguments.operand);
  const Event& event = *event_of(arguments.operand, arguments, catalogue, contest);
  const JudgeSettings settings = chosen_settings(arguments, {&event});
  const std::unique_ptr<Judge> judge =
      judge_for(file, chosen_backends(arguments, contest), chosen_device(arguments));

  const std::string team =
      arguments.teams.empty() ? team_name(file.parent_path()) : printable(arguments.teams.back());

  Console console;
  const Entry entry = judge_one(*judge, team, event, gather_sources({file}, contest.limits.source_size), contest,
                                settings, !arguments.no_reference, console);
  output.print(to_text(entry, palette_for(STDOUT_FILENO)), to_document(entry));
  return exit_for(entry.ruling.verdict);
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Judge one file",
          .example = "opjudge run submissions/house/topk_pair.cpp --suite smoke",
          .operand = "FILE",
          .flags = {"--contest", "--suite", "--mode", "--backend", "--device", "--operator", "--variant", "--team",
                    "--seed", "--time-limit", "--memory-limit", "--direct", "--unconfined", "--no-reference",
                    "--operators", "--format"},
          .run = run};
}

}  // namespace opjudge::cli
