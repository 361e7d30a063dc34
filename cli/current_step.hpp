// Says on standard error what a command is doing, once it has been silent for two seconds. Any thread may call
// these.
#pragma once

#include <string>

namespace opjudge::cli {

// What it does between its steps. Empty for a command that waits for its user.
void set_usual_step(std::string text);
// Empty to go back to the usual one.
void set_step(std::string text);

// Something else has told the user that the command is alive. While a progress bar is shown, that goes on doing so.
void note_output(bool bar_is_shown = false);

}  // namespace opjudge::cli
