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
      memory_limit, format;
  Strings operator_dirs, backends, operators, variants, teams;
  bool direct = false;
  bool async = false;
  bool unconfined = false;
  bool self_test = false;
  bool no_reference = false;
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::string operand;  // its name in the help; empty if the command takes none
  std::string second_operand;
  bool operand_required = true;
  Strings flags;  // from the table in main.cpp
  Exit (*run)(const Arguments&) = nullptr;
};

Command baseline_command();
Command doctor_command();
Command list_command();
Command new_operator_command();
Command run_command();
Command score_command();

}  // namespace opjudge::cli
