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
      memory_limit, format, author, base, comment, final, final_contest, recheck, shard, stale_before, tasks, tree;
  Strings operands, operator_dirs, backends, operators, variants, teams, slurm_args;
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
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::string operand;         // its name in the help, which ends in ... if there may be many; empty for none
  std::string second_operand;  // in brackets if it may be left out
  bool operand_required = true;
  Strings flags;  // from the table in main.cpp
  Exit (*run)(const Arguments&) = nullptr;
};

Command baseline_command();
Command board_command();
Command check_command();
Command doctor_command();
Command list_command();
Command new_operator_command();
Command replay_command();
Command run_command();
Command score_command();

}  // namespace opjudge::cli
