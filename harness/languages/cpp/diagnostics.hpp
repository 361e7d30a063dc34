// Turns a compiler's output into a sentence for the contestant.
#pragma once

#include <string>

namespace opjudge {

struct Diagnosis {
  enum class Kind : unsigned char { own_error, no_such_class, nothing_implemented };

  Kind kind = Kind::own_error;
  std::string message;  // "file:line: error: ..."
};

// The log made printable, with the staged names mapped back and every place written as file:line.
std::string restore_names(const std::string& log, const std::string& main_name);

// From a log as the compiler wrote it.
Diagnosis diagnose(const std::string& log, const std::string& main_name);

}  // namespace opjudge
