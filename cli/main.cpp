// The command line: parses it, runs one command, and turns failures into exit statuses.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "cli/flags.hpp"
#include "harness/compile/cache.hpp"

namespace opjudge::cli {
namespace {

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
  const std::vector<Command> commands = all_commands();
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
  const Exit status =
      std::ranges::find(commands, app.get_subcommands().at(0)->get_name(), &Command::name)->run(arguments);
  cache::release();
  return status;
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
