// opjudge batch: judges the requests on standard input, and answers each on standard output when it is done.
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <thread>

#include "cli/command.hpp"
#include "cli/current_step.hpp"
#include "cli/options.hpp"
#include "harness/contest/contest_file.hpp"
#include "harness/inspect/second_look.hpp"
#include "harness/intake/request_stream.hpp"

namespace opjudge::cli {
namespace {

constexpr std::size_t longest_request = std::size_t{64} << 20U;

std::atomic<std::size_t> replies_owed = 0;

// A caller that has been killed must not leave the device at work for minutes, until a reply cannot be written.
void exit_when_caller_has_gone() {
  pollfd output{STDOUT_FILENO, 0, 0};
  TEMP_FAILURE_RETRY(poll(&output, 1, -1));
  if (replies_owed > 0) std::_Exit(static_cast<int>(Exit::judge_failed));
}

// Keeps at most one byte more than the longest request. False at the end of the input.
bool read_request_line(std::string& line) {
  line.clear();
  int next = 0;
  while ((next = getc_unlocked(stdin)) != EOF && next != '\n') {
    if (line.size() <= longest_request) line += static_cast<char>(next);
  }
  return next != EOF || !line.empty();
}

void print_reply(const Document& reply) {
  --replies_owed;
  const std::string line = reply.dump(-1, ' ', false, Document::error_handler_t::replace) + "\n";
  if (std::fwrite(line.data(), 1, line.size(), stdout) != line.size() || std::fflush(stdout) != 0)
    throw_errno("cannot write to standard output");
}

// The replies tell of progress.
class WarningsOnly final : public Observer {
 public:
  void warn(const std::string& text) override { fmt::print(stderr, "warning: {}\n", printable(text)); }
};

class BatchCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    contest_.declare(flags);
    contest_.declare_suite(flags);
    device_.declare(flags);
    flags.text({"--operator", "NAME", "For requests that name none"}, defaults_.operator_name);
    flags.text({"--problem", "PATH", "The same, for another benchmark's problem"}, problem_);
    selection_.declare_variant(flags);
    selection_.declare_seed(flags);
    flags.choice({"--mode", "NAME", "correctness, performance, all, or profile"}, mode_, request_modes());
    declare_no_reference(flags, no_reference_);
    flags.toggle("--force", force_, "Judge again what is remembered");
    contest_.declare_limits(flags);
    contest_.declare_unconfined(flags);
    flags.choice({"--format", "NAME", "json, the only one here"}, format_, {"json"});
  }

  Exit run(const Flags& /*flags*/) override {
    set_usual_step("");
    WarningsOnly warnings;
    RequestStream stream(settings(), print_reply, warnings);
    std::thread(exit_when_caller_has_gone).detach();
    std::string line;
    for (std::size_t number = 1; read_request_line(line); ++number) {
      if (line.size() <= longest_request && trim(line).empty()) continue;
      ++replies_owed;
      if (line.size() > longest_request) {
        stream.refuse({},
                      fmt::format("line {}: it is longer than {}", number, format_bytes(Bytes{longest_request})));
      } else {
        stream.take(line, number);
      }
    }
    stream.finish_all();
    return Exit::success;
  }

 private:
  // A mistake in the flags ends the command before it reads anything.
  RequestSettings settings() {
    Catalogue catalogue;
    Contest contest = contest_.load(catalogue, "quick");
    if (!problem_.empty()) add_problem(problem_, catalogue, contest);
    defaults_.problem = problem_;
    selection_.take_in_named_variants(contest);
    if (!defaults_.operator_name.empty()) selection_.operators = {defaults_.operator_name};
    defaults_.variants = selection_.judge_options(selection_.chosen(catalogue, contest)).only_variants;
    defaults_.seed = selection_.seed;
    defaults_.set_mode(mode_);
    contest_.require_confinement();
    const auto load = [this](Catalogue& operators, const std::string& suite) {
      ContestOptions options = contest_;
      if (!suite.empty()) options.suite = suite;
      return options.load(operators, "quick");
    };
    return {load, defaults_, device_.chosen(contest), {device_.number}, !no_reference_, force_, take_second_look};
  }

  ContestOptions contest_;
  DeviceOptions device_;
  SelectionOptions selection_;
  Request defaults_;
  std::string problem_, mode_, format_;
  bool no_reference_ = false, force_ = false;
};

}  // namespace

CommandEntry batch_command() {
  return {"batch", "Judge one JSON request a line from standard input, and answer each when it is done",
          "opjudge batch --suite smoke < requests.jsonl", std::make_shared<BatchCommand>()};
}

}  // namespace opjudge::cli
