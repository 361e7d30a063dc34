// What a command of the command line is, and the flags that commands share.
#pragma once

#include <string>
#include <vector>

#include "harness/batch/judge.hpp"

namespace opjudge::cli {

enum class Exit : unsigned char { success = 0, rejected = 1, bad_input = 2, judge_failed = 3 };

// Everything as it was typed; empty where it was not given.
struct Arguments {
  std::string operand, second_operand, size, repeat, verdict, contest, suite, out, mode, seed, device, time_limit,
      memory_limit, format, author, base, comment, final, final_contest, recheck, shard, stale_before, tasks, tree,
      arch, count, dump, fail_if_slower, interval, log;
  Strings operands, operator_dirs, backends, operators, variants, teams, slurm_args, cases, macros;
  bool direct = false;
  bool async = false;
  bool unconfined = false;
  bool self_test = false;
  bool no_reference = false;
  bool dry_run = false;
  bool force = false;
  bool prune = false;
  bool publish = false;
  bool slurm = false;
  bool compile_only = false;
  bool counters = false;
  bool only_static = false;
  bool sanitize = false;
  bool watch = false;
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::string operand;         // its name in the help, which ends in ... if there may be many; empty for none
  std::string second_operand;  // in brackets if it may be left out
  bool operand_required = true;
  Strings flags;  // from the table in flags.cpp
  Exit (*run)(const Arguments&) = nullptr;
};

Command baseline_command();
Command board_command();
Command cache_command();
Command check_command();
Command compare_command();
Command completion_command();
Command doctor_command();
Command init_command();
Command list_command();
Command manual_command();
Command new_command();
Command new_operator_command();
Command probe_command();
Command profile_command();
Command replay_command();
Command run_command();
Command score_command();
Command tune_command();

std::vector<Command> all_commands();

}  // namespace opjudge::cli
