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
      {"--backend", {&Arguments::backends, "NAME", "cpu, cuda or hip"}},
      {"--contest", {&Arguments::contest, "FILE", "The contest file; by default contest.yaml, if it is here"}},
      {"--device", {&Arguments::device, "N", "The device's number; by default 0"}},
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
  if (!command.operand.empty())
    parser.add_option(command.operand, arguments.operand)->type_name("")->required(command.operand_required);
  if (!command.second_operand.empty())
    parser.add_option(command.second_operand, arguments.second_operand)->type_name("")->required();
  for (const std::string& name : command.flags) add_flag(parser, name, arguments);
}

Exit dispatch(int argc, char** argv) {
  const std::vector<Command> commands{list_command(),     run_command(),    score_command(),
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
