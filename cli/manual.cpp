// opjudge manual: the man page, made from the commands and their flags.
#include <fmt/format.h>

#include "cli/command.hpp"

namespace opjudge::cli {
namespace {

constexpr std::string_view manual_page = R"(.TH OPJUDGE 1 "" "opjudge {}"
.SH NAME
opjudge \- judge kernels for GPU operator contests
.SH SYNOPSIS
.B opjudge
.I command
.RI [ flags ]
.SH DESCRIPTION
opjudge compiles each team's kernel, checks every call that it times on inputs that the kernel has never seen,
and writes the leaderboard. Results go to standard output; progress and warnings go to standard error.
The guides are in share/doc/opjudge.
.SH COMMANDS
{}.SH EXIT STATUS
0 for success, 1 for a submission that is rejected, 2 for bad usage or a bad input file,
and 3 if the judge or the machine failed or everything was skipped.
.SH ENVIRONMENT
.TP
.BR OPJUDGE_CACHE ", " OPJUDGE_CACHE_LIMIT
The cache's folder, by default opjudge under the XDG cache folder, and its size, by default 5Gi.
.TP
.BR OPJUDGE_CXX ", " OPJUDGE_NVCC ", " OPJUDGE_HIPCC
The compilers for submissions.
.TP
.B OPJUDGE_CPU_DEVICES
How many devices to make of the CPU's cores.
.TP
.B OPJUDGE_CPU_CACHE_SIZE
The size of the CPU's last-level cache, where the system reports a wrong one.
)";

std::string roff(const std::string& text) { return replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"); }

class ManualCommand final : public Command {
 public:
  void declare(Flags& /*flags*/) override {}

  Exit run(const Flags& /*flags*/) override {
    std::string commands;
    for (const CommandEntry& command : all_commands()) {
      std::string usage = command.name;
      std::string flags;
      for (const FlagFacts& flag : flags_of(command)) {
        if (flag.is_operand()) usage += " " + flag.name;
        if (!flag.is_operand()) flags += fmt::format(".TP\n.B {} {}\n{}.\n", flag.name, flag.value_name, flag.help);
      }
      commands += roff(fmt::format(".TP\n.B {}\n{}.\n.br\nExample: {}\n.RS\n{}.RE\n", usage, command.summary,
                                   command.example, flags));
    }
    fmt::print(manual_page, OPJUDGE_VERSION, commands);
    return Exit::success;
  }
};

}  // namespace

CommandEntry manual_command() {
  return {"manual", "Print the man page", "opjudge manual | man -l -", std::make_shared<ManualCommand>()};
}

}  // namespace opjudge::cli
