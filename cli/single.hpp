// What the commands that work on one file share.
#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"

namespace opjudge::cli {

// The user named this file, so a link to it is followed wherever it leads.
fs::path checked_file(const fs::path& file);

Exit exit_for(Verdict verdict);

struct Contender {
  std::string team;
  Sources sources;
  Extras extras;
};

// With the compiler's output and any warning of a spill on the console.
Compiled compile_aloud(const Contender& contender, const Event& event, const Toolchain& toolchain,
                       const Contest& contest, Console& console);

// The event's variants as far as compiling judges them.
std::vector<VariantResult> results_of(const Compiled& compiled, const Event& event);

// Compiles and judges it, with its logs and progress on the console, and with the default's times if they are
// wanted.
Entry judge_one(Judge& judge, const Contender& contender, const Event& event, const Contest& contest,
                const JudgeSettings& settings, bool with_reference, Console& console);

// The file that is a command's operand, with the rules that the flags choose for it.
class OneFile {
 public:
  explicit OneFile(const Arguments& arguments);
  OneFile(const OneFile&) = delete;
  OneFile& operator=(const OneFile&) = delete;

  // On the first back end that takes the file and is usable here. It narrows the event to --case.
  Judge& judge();
  // For --arch, or else the contest's, or else the device's, or else a usual one.
  const Toolchain& toolchain_at_hand();
  Contender contender() const;  // as the file is now

 private:
  const Arguments& arguments_;
  Catalogue catalogue_;
  std::unique_ptr<Judge> judge_;

 public:
  Contest contest;
  fs::path file;
  Event event;
  JudgeSettings settings;
  Console console;
};

// A command's own flags, and then those of every command that takes such a file.
Strings one_file_flags(Strings own);

// "NAME=value" in two; with no value it is 1. Throws InputError.
std::pair<std::string, std::string> parse_macro(const std::string& text);
// A word as one would type it to a shell.
std::string typed_form(const std::string& word);

}  // namespace opjudge::cli
