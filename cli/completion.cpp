// opjudge completion: a script for Bash, made from the commands' flags.
#include <fmt/format.h>

#include "cli/command.hpp"
#include "harness/judge/rules.hpp"

namespace opjudge::cli {
namespace {

// Where it offers nothing, Bash offers file names.
constexpr std::string_view completion_script = R"sh(_opjudge() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD-1]}} command=${{COMP_WORDS[1]}} offers=
  if ((COMP_CWORD == 1)); then
    offers='{commands} --help --version'
  elif [[ $word == -* ]]; then
    case $command in
{flags}    esac
  else
    case $before in
      --backend) offers='{backends}' ;;
      --suite) offers='{suites}' ;;
      --mode) offers='{modes}' ;;
      --format) offers='table yaml json' ;;
      --variant) offers='{variants}' ;;
      --operator | list) offers='{operators}' ;;
      *) [[ $command$COMP_CWORD != new3 ]] || offers='{operators}' ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
}}
complete -o default -F _opjudge opjudge
)sh";

class CompletionCommand final : public Command {
 public:
  void declare(Flags& /*flags*/) override {}

  Exit run(const Flags& /*flags*/) override {
    Strings names;
    std::string lines;
    for (const CommandEntry& command : all_commands()) {
      names.push_back(command.name);
      Strings flags;
      for (const FlagFacts& flag : flags_of(command)) {
        if (!flag.is_operand()) flags.push_back(flag.name);
      }
      lines += fmt::format("      {}) offers='{} --help' ;;\n", command.name, join(flags, " "));
    }
    const Catalogue catalogue;
    Strings variants;
    for (const Operator& op : catalogue.all())
      std::ranges::copy_if(op.variants, std::back_inserter(variants),
                           [&](const std::string& name) { return !contains(variants, name); });
    fmt::print(completion_script, fmt::arg("commands", join(names, " ")), fmt::arg("flags", lines),
               fmt::arg("backends", join(backend_names(), " ")), fmt::arg("suites", join(suite_names, " ")),
               fmt::arg("modes", join(enum_names<Mode>(), " ")), fmt::arg("variants", join(variants, " ")),
               fmt::arg("operators", join(catalogue.names(), " ")));
    return Exit::success;
  }
};

}  // namespace

CommandEntry completion_command() {
  return {"completion", "Print the script that completes commands and flags in Bash",
          "source <(opjudge completion)", std::make_shared<CompletionCommand>()};
}

}  // namespace opjudge::cli
