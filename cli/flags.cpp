// All use of CLI11: declaring flags, and parsing the command line.
#include "cli/flags.hpp"

#include <CLI/CLI.hpp>
#include <cstdio>
#include <deque>

#include "base/errors.hpp"
#include "cli/command.hpp"
#include "cli/current_step.hpp"

namespace opjudge::cli {

void Flags::operand(const std::string& name, std::string& target, bool required) {
  app_.add_option(name, target)->type_name("")->required(required);
  declared_.push_back({required ? name : "[" + name + "]"});
}

void Flags::operands(const std::string& name, Strings& target) {
  app_.add_option(name, target)->type_name("")->required();
  declared_.push_back({name + "..."});
}

void Flags::toggle(const std::string& name, bool& target, const std::string& help) {
  app_.add_flag(name, target, help);
  declared_.push_back({name, "", help});
}

void Flags::choice(const FlagFacts& flag, std::string& target, const Strings& known) {
  value(flag, target,
        [kind = flag.name.substr(2), known](const std::string& text) { return spelled_choice(kind, text, known); });
}

void Flags::add(const FlagFacts& flag, bool repeatable, const Action& check, const Action& store) {
  const CLI::Validator validator(
      [check](const std::string& text) -> std::string {
        try {
          if (!text.empty()) check(text);
          return "";
        } catch (const InputError& refusal) {
          return refusal.what();
        }
      },
      "");
  const CLI::callback_t take = [store](const CLI::results_t& results) {
    for (const std::string& text : results) {
      if (!text.empty()) store(text);
    }
    return true;
  };
  app_.add_option(flag.name, take, flag.help)
      ->type_name(flag.value_name)
      ->check(validator)
      ->multi_option_policy(repeatable ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::TakeLast);
  declared_.push_back(flag);
}

void Flags::allow_anything() { app_.allow_extras(); }
void Flags::require(const std::string& name) {
  app_.get_option(name)->required()->check(
      [](const std::string& text) { return text.empty() ? "it needs a value" : ""; });
}
void Flags::needs(const std::string& name, const std::string& other) { app_.get_option(name)->needs(other); }
void Flags::excludes(const std::string& name, const std::string& other) { app_.get_option(name)->excludes(other); }

std::vector<std::pair<std::string, std::string>> Flags::given(const Strings& names) const {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const std::string& name : names) {
    for (const std::string& value : app_.get_option(name)->results()) {
      if (!value.empty()) pairs.emplace_back(name, value);
    }
  }
  return pairs;
}

std::string spelled_choice(const std::string& kind, const std::string& value, const Strings& known) {
  const auto match = std::ranges::find(known, lowercase(value), lowercase);
  if (match == known.end()) throw InputError(unknown_name(kind, value, known));
  return *match;
}

std::vector<FlagFacts> flags_of(const CommandEntry& entry) {
  CLI::App app;
  Flags flags(app);
  entry.command->declare(flags);
  return flags.declared();
}

Exit run_command_line(int argc, char** argv) {
  const std::vector<CommandEntry> commands = all_commands();
  CLI::App app("opjudge judges kernels for GPU operator contests.", "opjudge");
  app.set_version_flag("--version", "opjudge " OPJUDGE_VERSION);
  app.require_subcommand(1);
  std::deque<Flags> flags;
  Strings names;
  for (const CommandEntry& entry : commands) {
    CLI::App& parser = *app.add_subcommand(entry.name, entry.summary);
    parser.footer("Example:\n  " + entry.example);
    entry.command->declare(flags.emplace_back(parser));
    names.push_back(entry.name);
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
  const auto chosen =
      static_cast<std::size_t>(std::ranges::find(names, app.get_subcommands().at(0)->get_name()) - names.begin());
  set_usual_step(names[chosen] + " is still at work");
  return commands[chosen].command->run(flags[chosen]);
}

}  // namespace opjudge::cli
