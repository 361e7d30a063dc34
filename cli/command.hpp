// What a command of the command line is, and the flags that commands share.
#pragma once

#include <string>
#include <vector>

#include "harness/batch/judge.hpp"

namespace opjudge::cli {

enum class Exit : unsigned char { success = 0, rejected = 1, bad_input = 2, judge_failed = 3 };

// Everything as it was typed; empty where it was not given.
struct Arguments {
  std::string operand, contest, suite, out, mode, seed, device, time_limit, memory_limit, format;
  Strings backends, operators, variants, teams;
  bool direct = false;
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::string operand;  // its name in the help; empty if the command takes none
  bool operand_required = true;
  Strings flags;  // from the table in main.cpp
  Exit (*run)(const Arguments&) = nullptr;
};

Command list_command();
Command run_command();
Command score_command();

}  // namespace opjudge::cli
