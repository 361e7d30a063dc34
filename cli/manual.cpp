// opjudge manual: the man page, made from the tables of commands and flags.
#include <fmt/format.h>

#include "cli/flags.hpp"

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
{}.SH FLAGS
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
)";

std::string roff(const std::string& text) { return replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"); }

Exit manual(const Arguments& /*arguments*/) {
  std::string commands;
  for (const Command& command : all_commands()) {
    const std::string operands =
        (command.operand_required ? command.operand : "[" + command.operand + "]") + " " + command.second_operand;
    commands += roff(fmt::format(".TP\n.B {} {}\n{}.\n.br\nExample: {}\n", command.name, trim(operands),
                                 command.summary, command.example));
    if (!command.flags.empty()) commands += roff(".br\nFlags: " + join(command.flags) + "\n");
  }
  std::string lines;
  for (const auto& [name, flag] : flags())
    lines += roff(fmt::format(".TP\n.B {} {}\n{}.\n", name, flag.value, flag.help));
  fmt::print(manual_page, OPJUDGE_VERSION, commands, lines);
  return Exit::success;
}

}  // namespace

Command manual_command() {
  return {.name = "manual", .summary = "Print the man page", .example = "opjudge manual | man -l -", .run = manual};
}

}  // namespace opjudge::cli
