// opjudge score: judges what is due in a tree, and writes its leaderboards.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "harness/batch/final.hpp"
#include "harness/batch/git.hpp"
#include "harness/batch/score_tree.hpp"
#include "harness/batch/slurm.hpp"
#include "harness/compat/performance_file.hpp"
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

void keep_shard(std::vector<Submission>& submissions, const std::string& shard) {
  const Strings parts = split(shard, '/');
  if (parts.size() != 2 || parse_positive(parts[0]) > parse_positive(parts[1]))
    throw InputError("'" + shard + "' is not like 1/4, with the first number from 1 to the second");
  const int count = parse_positive(parts[1]);
  std::vector<Submission> part;
  for (auto i = static_cast<std::size_t>(parse_positive(parts[0]) - 1); i < submissions.size();
       i += static_cast<std::size_t>(count))
    part.push_back(submissions[i]);
  submissions = std::move(part);
}

// Any start of a timestamp will do, since they are compared as text.
std::string parse_moment(const std::string& text) {
  constexpr std::string_view shape = "0000-00-00T00:00:00.000Z";
  std::string digits_out = text;
  std::ranges::replace_if(digits_out, [](unsigned char c) { return std::isdigit(c) != 0; }, '0');
  if (text.size() < 10 || !shape.starts_with(digits_out))
    throw InputError("'" + text + "' is not like 2026-03-01 or 2026-03-01T12:00");
  return text;
}

Batch chosen_batch(const Arguments& arguments, const Contest& contest, const ResultsFolder& results,
                   const Tree& tree, const std::vector<const Event*>& events) {
  Batch batch{.contest = contest,
              .results = results,
              .submissions = chosen_submissions(tree, arguments, events),
              .backends = chosen_backends(arguments, contest),
              .settings = chosen_settings(arguments, events),
              .reference_too = arguments.force || (!arguments.stale_before.empty() && arguments.teams.empty())};
  std::erase_if(batch.submissions, [&](const Submission& submission) {
    return std::ranges::all_of(batch.backends,
                               [&](const std::string& backend) { return submission.candidates(backend).empty(); });
  });
  if (batch.submissions.empty()) {
    throw InputError(fmt::format("{} holds no entry to judge on {}; an entry is <tree>/<team>/<operator>.<ext>",
                                 arguments.operand, join(batch.backends, " or ")));
  }
  if (!arguments.shard.empty())
    parse_flag("--shard", arguments.shard, [&](const std::string& shard) { keep_shard(batch.submissions, shard); });
  if (!arguments.device.empty()) batch.device = chosen_device(arguments);
  if (!arguments.recheck.empty())
    batch.recheck_interval = parse_flag("--recheck", arguments.recheck, parse_duration);
  if (arguments.force || !arguments.teams.empty()) batch.stale_before = timestamp();
  if (!arguments.stale_before.empty())
    batch.stale_before = parse_flag("--stale-before", arguments.stale_before, parse_moment);
  batch.settings.commit = commit_at(arguments.operand);
  return batch;
}

void show_plan(const Batch& batch, const std::vector<Entry>& leaving, const Output& output, Console& console) {
  Table table({"team", "operator", "device", "why"});
  Document document{{"format", 1}, {"due", Document::array()}};
  const auto add = [&](const Entry& entry, const std::string& why) {
    table.add({entry.team, entry.operator_name, entry.device, why});
    return Document{{"team", entry.team},
                    {"operator", entry.operator_name},
                    {"backend", entry.backend},
                    {"device", entry.device},
                    {"why", why}};
  };
  Seconds estimate{0};
  std::size_t standing = 0;
  for (const Agenda& agenda : foresee(batch, console)) {
    for (const Assignment& assignment : agenda.due) document["due"].push_back(add(assignment.key, assignment.why));
    estimate += agenda.estimate();
    standing += agenda.standing.size();
  }
  for (const Entry& entry : leaving) document["pruned"].push_back(add(entry, "would be pruned"));
  document.update({{"unchanged", standing}, {"estimate_s", std::round(estimate.count())}});
  const std::string rows =
      document["due"].empty() && leaving.empty() ? "" : table.render(palette_for(STDOUT_FILENO));
  output.print(fmt::format("{}{} to judge, in about {}; {} unchanged\n", rows, document["due"].size(),
                           format_roughly(estimate), standing),
               document);
}

// The tasks get the moment of a --force rather than the flag, so that one which is submitted again does not start
// over.
Strings task_command(const Arguments& arguments, const Batch& batch) {
  Strings command{fs::read_symlink("/proc/self/exe"), "score", fs::absolute(arguments.operand)};
  const FlagValues passed{{"--out", {arguments.out}},
                          {"--contest", {arguments.contest}},
                          {"--suite", {arguments.suite}},
                          {"--backend", arguments.backends},
                          {"--device", {arguments.device}},
                          {"--operator", arguments.operators},
                          {"--variant", arguments.variants},
                          {"--team", arguments.teams},
                          {"--seed", {arguments.seed}},
                          {"--time-limit", {arguments.time_limit}},
                          {"--memory-limit", {arguments.memory_limit}},
                          {"--operators", arguments.operator_dirs},
                          {"--recheck", {arguments.recheck}},
                          {"--stale-before", {batch.stale_before}}};
  for (const auto& [flag, value] : given(passed)) command.push_back(flag + "=" + value);
  if (arguments.unconfined) command.emplace_back("--unconfined");
  return command;
}

BatchResult score_on_slurm(const Arguments& arguments, const Batch& batch, Console& console) {
  const std::size_t count = batch.submissions.size();
  const std::size_t tasks = arguments.tasks.empty()
                                ? (count + 7) / 8
                                : static_cast<std::size_t>(parse_flag("--tasks", arguments.tasks, parse_positive));
  const std::string began = timestamp();
  BatchResult result{
      .judge_failed = !run_on_slurm(
          {task_command(arguments, batch), arguments.slurm_args, std::min(tasks, count), arguments.out}, console)};
  for (const Entry& entry : read_entries(arguments.out).entries) {
    const auto is_it = [&](const Submission& one) {
      return one.team == entry.team && one.op->name == entry.operator_name;
    };
    if (!contains(batch.backends, entry.backend) || std::ranges::none_of(batch.submissions, is_it)) continue;
    result.verdicts.push_back(entry.ruling.verdict);
    result.judged += entry.provenance.judged_at >= began ? 1 : 0;
  }
  return result;
}

std::string summary_of(const BatchResult& result, Seconds spent) {
  Strings counts;
  for (const std::string_view name : verdict_names) {
    if (const auto count = std::ranges::count(result.verdicts, verdict_named(name)); count > 0)
      counts.push_back(fmt::format("{} {}", count, name));
  }
  return fmt::format("judged {} of {} entries in {}{}{}", result.judged, result.verdicts.size(),
                     format_roughly(spent), counts.empty() ? "" : ": ", join(counts));
}

Leaderboard publish(const ResultsFolder& results, Console& console) {
  Strings complaints;
  Leaderboard leaderboard = results.publish(complaints);
  for (const std::string& complaint : complaints) console.warn(complaint + "; this entry is left off the board");
  console.note("results: " + (results.path() / "leaderboard.yaml").string());
  return leaderboard;
}

// A final is ranked by itself, and its folder follows whichever contest file the last one used.
bool run_final(const Batch& batch, int places, const Contest& contest, Leaderboard& leaderboard, Console& console) {
  const fs::path folder = batch.results.path() / "final";
  const Charter charter{contest.name + ", final", contest.suite, false, contest.ranking_rules()};
  write_charter(folder, charter);
  const ResultsFolder results(folder, charter, write_performance_file);
  const bool sound = hold_final(batch, leaderboard, places, contest, results, console);
  leaderboard = publish(results, console);
  return sound;
}

void refuse_clashes(const Arguments& arguments) {
  if (arguments.out.empty()) throw InputError("score needs --out DIR, the folder for the results");
  if (!arguments.slurm && (!arguments.slurm_args.empty() || !arguments.tasks.empty()))
    throw InputError("--slurm-arg and --tasks need --slurm");
  if (arguments.final.empty() && !arguments.final_contest.empty())
    throw InputError("--final-contest needs --final N");
  if (arguments.slurm && !arguments.shard.empty())
    throw InputError("--slurm makes its own shards, and takes no --shard");
  if (!arguments.final.empty() && (arguments.slurm || !arguments.shard.empty()))
    throw InputError("--final runs on one card, once all is judged; give it without --slurm and --shard");
}

Exit score(const Arguments& arguments) {
  const auto start = Clock::now();
  const Output output(arguments);
  Catalogue catalogue;
  const Contest contest = chosen_contest(arguments, catalogue, "contest");
  const std::vector<const Event*> events = chosen_events(arguments, catalogue, contest);
  const Tree tree = scan_tree(arguments.operand, catalogue);
  Console console;
  for (const std::string& warning : tree.warnings) console.warn(warning);
  refuse_clashes(arguments);
  const int places = arguments.final.empty() ? 0 : parse_flag("--final", arguments.final, parse_positive);
  Contest final_contest =
      arguments.final_contest.empty() ? contest : load_contest(catalogue, arguments.final_contest, "");
  apply_limits(arguments, final_contest);

  const ResultsFolder results(arguments.out, contest.charter(), write_performance_file);
  const Batch batch = chosen_batch(arguments, contest, results, tree, events);
  const std::vector<Entry> leaving =
      arguments.prune ? orphans(read_entries(results.path(), false).entries, tree) : std::vector<Entry>{};
  if (arguments.dry_run) {
    show_plan(batch, leaving, output, console);
    return Exit::success;
  }
  if (!arguments.slurm) require_confinement(arguments);
  prepare_folder("--out", results.path());
  results.open_for_writing();
  for (const Entry& entry : leaving) {
    results.retire(entry);
    console.note(fmt::format("pruned {} {}/{}", entry.backend, entry.team, entry.file));
  }

  BatchResult result = arguments.slurm ? score_on_slurm(arguments, batch, console) : score_tree(batch, console);
  console.note(summary_of(result, Clock::now() - start));
  Leaderboard leaderboard = publish(results, console);
  if (places > 0) result.judge_failed |= !run_final(batch, places, final_contest, leaderboard, console);
  output.print(to_text(leaderboard, palette_for(STDOUT_FILENO)), to_document(leaderboard));
  // One shard may well hold only files for another back end.
  const bool all_skipped = arguments.shard.empty() && std::ranges::all_of(result.verdicts, [](Verdict verdict) {
                             return verdict == Verdict::skipped;
                           });
  return result.judge_failed || all_skipped ? Exit::judge_failed : Exit::success;
}

}  // namespace

Command score_command() {
  return {.name = "score",
          .summary = "Judge what is new or changed in a tree, on every usable device, and write the leaderboards",
          .example = "opjudge score submissions --out results --suite quick",
          .operand = "TREE",
          .flags = {"--out",        "--contest",      "--suite",      "--backend",   "--device",
                    "--operator",   "--variant",      "--team",       "--force",     "--stale-before",
                    "--prune",      "--dry-run",      "--recheck",    "--final",     "--final-contest",
                    "--shard",      "--slurm",        "--slurm-arg",  "--tasks",     "--seed",
                    "--time-limit", "--memory-limit", "--unconfined", "--operators", "--format"},
          .run = score};
}

}  // namespace opjudge::cli
