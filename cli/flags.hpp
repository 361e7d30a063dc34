// Every flag of the command line.
#pragma once

#include <variant>

#include "cli/command.hpp"

namespace opjudge::cli {

struct Flag {
  std::variant<std::string Arguments::*, Strings Arguments::*, bool Arguments::*> field;
  const char* value;
  const char* help;
};

const std::map<std::string, Flag>& flags();

}  // namespace opjudge::cli
