// What the commands that work on one file share.
#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"

namespace opjudge::cli {

// The user named this file, so a link to it is followed wherever it leads.
fs::path checked_file(const fs::path& file);
const Event* event_of(const fs::path& file, Arguments arguments, const Catalogue& catalogue,
                      const Contest& contest);

// The first back end that takes the file and is usable here.
std::unique_ptr<Judge> judge_for(const fs::path& file, const Strings& allowed, int device);

Exit exit_for(Verdict verdict);

// Compiles and judges it, with its logs and progress on the console, and with the default's times if they are
// wanted.
Entry judge_one(Judge& judge, const std::string& team, const Event& event, const Sources& sources,
                const Contest& contest, const JudgeSettings& settings, bool with_reference, Console& console);

}  // namespace opjudge::cli
