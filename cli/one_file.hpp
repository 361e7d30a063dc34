// What the commands that work on one file share.
#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "harness/judge/local_device.hpp"

namespace opjudge::cli {

// The user named this file, so a link to it is followed wherever it leads.
fs::path checked_file(const fs::path& file);

struct OneFileOptions {
  std::string file;
  std::string problem;
  ContestOptions contest;
  DeviceOptions device;
  SelectionOptions selection;
  Strings teams;
  Strings cases;
  std::vector<std::pair<std::string, std::string>> macros;
  std::string architecture;
  bool direct = false;
  bool interpret = false;
  Output output;

  void declare(Flags& flags);
  void declare_architecture(Flags& flags);
};

// That file, with the rules that the flags choose for it.
class OneFile {
 public:
  explicit OneFile(const OneFileOptions& options);
  OneFile(const OneFile&) = delete;
  OneFile& operator=(const OneFile&) = delete;

  // On the first back end that takes the file and is usable here. It narrows the operator's rules to --case.
  // Throws Unavailable if the machine cannot confine the file, unless a flag does without that.
  LocalDevice& device();
  // For --arch, or else the contest's, or else the device's, or else a usual one.
  Target target_at_hand() const;
  Submission submission() const;  // as the file is now
  // Builds it and does not run it. What only running needs, such as PyTorch for a C function, may be missing.
  std::pair<Status, Program> compile(const Submission& submission, const Target& target);

  Rules rules;
  OperatorRules of_operator;
  Console console{Console::Detail::logs};

 private:
  std::vector<const Backend*> backends() const;

  const OneFileOptions& options_;
  Catalogue catalogue_;
  Contest contest_;
  fs::path file_;
  std::unique_ptr<LocalDevice> device_;
};

// On the first of the back ends that can be used here. Throws Unavailable, with the first one's cause, if none can.
std::unique_ptr<LocalDevice> first_usable_device(const std::vector<const Backend*>& backends, int number);

void warn_if_unconfined(const Rules& rules, Observer& observer);

}  // namespace opjudge::cli
