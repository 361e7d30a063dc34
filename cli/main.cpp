// The command line: parses it, runs one command, and turns failures into exit statuses.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <variant>

#include "cli/command.hpp"

namespace opjudge::cli {
namespace {

struct Flag {
  std::variant<std::string Arguments::*, Strings Arguments::*, bool Arguments::*> field;
  const char* value;
  const char* help;
};

const std::map<std::string, Flag>& flags() {
  static const std::map<std::string, Flag> table{
      {"--async", {&Arguments::async, "", "Also time many calls queued behind one synchronization"}},
      {"--author", {&Arguments::author, "NAME", "Who made the change, as the contest's `teams` name them"}},
      {"--base", {&Arguments::base, "REF", "The commit that has the rules, and that the change is against"}},
      {"--comment", {&Arguments::comment, "FILE", "Also write the Markdown there"}},
      {"--dry-run", {&Arguments::dry_run, "", "Say what would be judged and about how long it would take"}},
      {"--final", {&Arguments::final, "N", "Then measure each board's first N again, in alternation on one card"}},
      {"--final-contest", {&Arguments::final_contest, "FILE", "A second contest file for the final"}},
      {"--force", {&Arguments::force, "", "Judge unchanged entries too"}},
      {"--prune", {&Arguments::prune, "", "Move entries whose files have left the tree to the history"}},
      {"--public",
       {&Arguments::publish, "", "Write only the leaderboards, with no seeds, hosts or compiler output"}},
      {"--recheck", {&Arguments::recheck, "TIME", "How often to look for drift; by default 5min"}},
      {"--shard", {&Arguments::shard, "I/N", "Only the I-th of N parts of the tree, counting from 1"}},
      {"--slurm", {&Arguments::slurm, "", "Judge in a Slurm job array, over a shared folder"}},
      {"--slurm-arg", {&Arguments::slurm_args, "ARG", "One more option for sbatch, as in --slurm-arg=--gpus=1"}},
      {"--stale-before",
       {&Arguments::stale_before, "TIME", "Judge again what was judged before, as in 2026-03-01T12:00 (UTC)"}},
      {"--tasks", {&Arguments::tasks, "N", "The job array's size; by default one task for eight entries"}},
      {"--tree", {&Arguments::tree, "DIR", "The submissions tree; by default submissions"}},
      {"--backend", {&Arguments::backends, "NAME", "cpu, cuda or hip"}},
      {"--contest", {&Arguments::contest, "FILE", "The contest file; by default contest.yaml, if it is here"}},
      {"--device", {&Arguments::device, "N", "The device's number; by default 0, and for score all"}},
      {"--direct",
       {&Arguments::direct, "", "Call it inside the referee, for debuggers: unconfined and never ranked"}},
      {"--format", {&Arguments::format, "NAME", "table, yaml or json"}},
      {"--memory-limit", {&Arguments::memory_limit, "SIZE", "Host memory, as in 1Gi"}},
      {"--mode", {&Arguments::mode, "NAME", "correctness, performance or all"}},
      {"--no-reference", {&Arguments::no_reference, "", "Do not time the default, which leaves out the speed-up"}},
      {"--operator", {&Arguments::operators, "NAME", "Only this operator"}},
      {"--operators", {&Arguments::operator_dirs, "DIR", "A folder of operators of your own"}},
      {"--out", {&Arguments::out, "DIR", "The folder for the results"}},
      {"--repeat", {&Arguments::repeat, "N", "Timed calls; by default 10, or as many as begin within 2 s"}},
      {"--seed", {&Arguments::seed, "N", "A number, or an entry's seed, to repeat its inputs"}},
      {"--self-test",
       {&Arguments::self_test, "", "Judge honest, wrong and broken submissions, and compare the verdicts"}},
      {"--size", {&Arguments::size, "N", "Elements; by default 200M. Up to 16384, also the side of a matrix"}},
      {"--suite", {&Arguments::suite, "NAME", "smoke, quick or contest; replaces a contest's ranked cases"}},
      {"--team", {&Arguments::teams, "NAME", "Only this team"}},
      {"--time-limit", {&Arguments::time_limit, "TIME", "For one call, as in 2s"}},
      {"--unconfined", {&Arguments::unconfined, "", "Confine nothing; only for files that you would run yourself"}},
      {"--verdict", {&Arguments::verdict, "NAME", "Only the self-test's submissions that are due this verdict"}},
      {"--variant", {&Arguments::variants, "NAME", "Only this variant"}},
  };
  return table;
}

void add_flag(CLI::App& app, const std::string& name, Arguments& arguments) {
  const Flag& flag = flags().at(name);
  if (const auto* toggle = std::get_if<bool Arguments::*>(&flag.field)) {
    app.add_flag(name, arguments.**toggle, flag.help);
  } else if (const auto* text = std::get_if<std::string Arguments::*>(&flag.field)) {
    app.add_option(name, arguments.**text, flag.help)
        ->type_name(flag.value)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  } else {
    Strings& list = arguments.*std::get<Strings Arguments::*>(flag.field);
    app.add_option(name, list, flag.help)->type_name(flag.value)->allow_extra_args(false);
  }
}

void add_command(CLI::App& app, const Command& command, Arguments& arguments) {
  CLI::App& parser = *app.add_subcommand(command.name, command.summary);
  parser.footer("Example:\n  " + command.example);
  if (command.operand.ends_with("..."))
    parser.add_option(command.operand.substr(0, command.operand.size() - 3), arguments.operands)
        ->type_name("")
        ->required();
  else if (!command.operand.empty())
    parser.add_option(command.operand, arguments.operand)->type_name("")->required(command.operand_required);
  if (const std::string& name = command.second_operand; !name.empty())
    parser.add_option(name.starts_with('[') ? name.substr(1, name.size() - 2) : name, arguments.second_operand)
        ->type_name("")
        ->required(!name.starts_with('['));
  for (const std::string& name : command.flags) add_flag(parser, name, arguments);
}

Exit dispatch(int argc, char** argv) {
  const std::vector<Command> commands{list_command(),     run_command(),    score_command(),
                                      board_command(),    check_command(),  replay_command(),
                                      baseline_command(), doctor_command(), new_operator_command()};
  CLI::App app("opjudge judges kernels for GPU operator contests.", "opjudge");
  app.set_version_flag("--version", "opjudge " OPJUDGE_VERSION);
  app.require_subcommand(1);
  Arguments arguments;
  Strings names;
  for (const Command& command : commands) {
    add_command(app, command, arguments);
    names.push_back(command.name);
  }
  if (argc == 1) {
    std::fputs(app.help().c_str(), stderr);
    return Exit::bad_input;
  }
  if (argv[1][0] != '-' && !contains(names, argv[1])) throw InputError(unknown_name("command", argv[1], names));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) throw InputError(std::string(error.what()) + "; see --help");
    app.exit(error);
    return Exit::success;
  }
  return std::ranges::find(commands, app.get_subcommands().at(0)->get_name(), &Command::name)->run(arguments);
}

Exit complain(const std::exception& error, Exit status) {
  std::fputs(("opjudge: " + printable(error.what(), true) + "\n").c_str(), stderr);
  return status;
}

}  // namespace
}  // namespace opjudge::cli

int main(int argc, char** argv) {
  using opjudge::cli::Exit;
  try {
    return static_cast<int>(opjudge::cli::dispatch(argc, argv));
  } catch (const opjudge::InputError& error) {
    return static_cast<int>(opjudge::cli::complain(error, Exit::bad_input));
  } catch (const std::exception& error) {
    return static_cast<int>(opjudge::cli::complain(error, Exit::judge_failed));
  }
}
