// Every flag of the command line, and every command.
#include "cli/flags.hpp"

namespace opjudge::cli {

const std::map<std::string, Flag>& flags() {
  static const std::map<std::string, Flag> table{
      {"--arch", {&Arguments::arch, "NAME", "What to compile for with no device at hand, as in sm_90a"}},
      {"--async", {&Arguments::async, "", "Also time many calls queued behind one synchronization"}},
      {"--author", {&Arguments::author, "NAME", "Who made the change, as the contest's `teams` name them"}},
      {"--backend", {&Arguments::backends, "NAME", "cpu, cuda or hip"}},
      {"--base", {&Arguments::base, "REF", "The commit that has the rules, and that the change is against"}},
      {"--case", {&Arguments::cases, "CASE", "Only the cases that match, as in 'n=1M k=32'"}},
      {"--comment", {&Arguments::comment, "FILE", "Also write the Markdown there"}},
      {"--compile-only", {&Arguments::compile_only, "", "Only compile it, which needs no device"}},
      {"--contest", {&Arguments::contest, "FILE", "The contest file; by default contest.yaml, if it is here"}},
      {"--count", {&Arguments::count, "N", "Stop after N rounds"}},
      {"--counters",
       {&Arguments::counters, "", "Read hardware counters with ncu, and write them as CSV files to --out"}},
      {"--device", {&Arguments::device, "N", "The device's number; by default 0, and for score all"}},
      {"--direct",
       {&Arguments::direct, "", "Call it inside the referee, for debuggers: unconfined and never ranked"}},
      {"--dry-run", {&Arguments::dry_run, "", "Say what would be judged and about how long it would take"}},
      {"--dump", {&Arguments::dump, "DIR", "Save the failing call's inputs, expected and actual outputs as .npy"}},
      {"--fail-if-slower",
       {&Arguments::fail_if_slower, "PERCENT", "Exit with status 1 if a case is slower by more, as in 2%"}},
      {"--final", {&Arguments::final, "N", "Then measure each board's first N again, in alternation on one card"}},
      {"--final-contest", {&Arguments::final_contest, "FILE", "A second contest file for the final"}},
      {"--force", {&Arguments::force, "", "Judge unchanged entries too"}},
      {"--format", {&Arguments::format, "NAME", "table, yaml or json"}},
      {"--interval", {&Arguments::interval, "TIME", "Between rounds; by default 1s"}},
      {"--log", {&Arguments::log, "FILE", "Also add each line to this file"}},
      {"--memory-limit", {&Arguments::memory_limit, "SIZE", "Host memory, as in 1Gi"}},
      {"--mode", {&Arguments::mode, "NAME", "correctness, performance or all"}},
      {"--no-reference", {&Arguments::no_reference, "", "Do not time the default, which leaves out the speed-up"}},
      {"--operator", {&Arguments::operators, "NAME", "Only this operator"}},
      {"--operators", {&Arguments::operator_dirs, "DIR", "A folder of operators of your own"}},
      {"--out", {&Arguments::out, "DIR", "The folder for the results"}},
      {"--prune", {&Arguments::prune, "", "Move entries whose files have left the tree to the history"}},
      {"--public",
       {&Arguments::publish, "", "Write only the leaderboards, with no seeds, hosts or compiler output"}},
      {"--recheck", {&Arguments::recheck, "TIME", "How often to look for drift; by default 5min"}},
      {"--repeat", {&Arguments::repeat, "N", "Timed calls; by default 10, or as many as begin within 2 s"}},
      {"--sanitize",
       {&Arguments::sanitize, "", "Run the unranked cases under compute-sanitizer, or ASan and UBSan"}},
      {"--seed", {&Arguments::seed, "N", "A number, or an entry's seed, to repeat its inputs"}},
      {"--self-test",
       {&Arguments::self_test, "", "Judge honest, wrong and broken submissions, and compare the verdicts"}},
      {"--shard", {&Arguments::shard, "I/N", "Only the I-th of N parts of the tree, counting from 1"}},
      {"--size", {&Arguments::size, "N", "For baseline, elements (200M); for probe, bytes (100Mi)"}},
      {"--slurm", {&Arguments::slurm, "", "Judge in a Slurm job array, over a shared folder"}},
      {"--slurm-arg", {&Arguments::slurm_args, "ARG", "One more option for sbatch, as in --slurm-arg=--gpus=1"}},
      {"--stale-before",
       {&Arguments::stale_before, "TIME", "Judge again what was judged before, as in 2026-03-01T12:00 (UTC)"}},
      {"--static", {&Arguments::only_static, "", "Only the compiler's report, which needs no device"}},
      {"--suite", {&Arguments::suite, "NAME", "smoke, quick or contest; replaces a contest's ranked cases"}},
      {"--tasks", {&Arguments::tasks, "N", "The job array's size; by default one task for eight entries"}},
      {"--team", {&Arguments::teams, "NAME", "Only this team"}},
      {"--time-limit", {&Arguments::time_limit, "TIME", "For one call, as in 2s"}},
      {"--tree", {&Arguments::tree, "DIR", "The submissions tree; by default submissions"}},
      {"--unconfined", {&Arguments::unconfined, "", "Confine nothing; only for files that you would run yourself"}},
      {"--variant", {&Arguments::variants, "NAME", "Only this variant"}},
      {"--verdict", {&Arguments::verdict, "NAME", "Only the self-test's submissions that are due this verdict"}},
      {"--watch", {&Arguments::watch, "", "Go on until Ctrl-C"}},
      {"-D", {&Arguments::macros, "NAME=VALUE", "Define a macro; for tune, with values between commas"}},
  };
  return table;
}

std::vector<Command> all_commands() {
  return {list_command(),    new_command(),        run_command(),      compare_command(), tune_command(),
          profile_command(), probe_command(),      init_command(),     score_command(),   board_command(),
          check_command(),   replay_command(),     baseline_command(), doctor_command(),  new_operator_command(),
          cache_command(),   completion_command(), manual_command()};
}

}  // namespace opjudge::cli
