// Says on standard error what a command is doing.
#include "cli/current_step.hpp"

#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace opjudge::cli {
namespace {

struct StepTeller {
  std::mutex mutex;
  std::string usual, step, told;
  Clock::time_point step_began = Clock::now(), last_output = Clock::now();
  bool bar_is_shown = false;

  // After its own line, it waits for another step that lasts, or for a quarter of a minute.
  void tell_if_due() {
    const std::scoped_lock lock(mutex);
    const std::string& doing = step.empty() ? usual : step;
    const Clock::time_point now = Clock::now();
    const bool is_news = told.empty() || (told != doing && now - step_began >= Seconds{2});
    if (doing.empty() || bar_is_shown || now - last_output < Seconds{is_news ? 2 : 15}) return;
    std::fputs(("... " + printable(doing) + "\n").c_str(), stderr);
    told = doing;
    last_output = now;
  }
};

// It lasts as long as the process, and its thread takes no signal from a command that waits for one.
StepTeller& teller() {
  static StepTeller* const instance = [] {
    auto* made = new StepTeller;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    std::thread([made] {
      for (;; std::this_thread::sleep_for(std::chrono::milliseconds(200))) made->tell_if_due();
    }).detach();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return made;
  }();
  return *instance;
}

}  // namespace

void set_usual_step(std::string text) {
  const std::scoped_lock lock(teller().mutex);
  teller().usual = std::move(text);
  teller().step.clear();
}

void set_step(std::string text) {
  const std::scoped_lock lock(teller().mutex);
  if (text != teller().step) teller().step_began = Clock::now();
  if (teller().step.empty() && teller().usual.empty()) teller().last_output = Clock::now();
  teller().step = std::move(text);
}

void note_output(bool bar_is_shown) {
  const std::scoped_lock lock(teller().mutex);
  teller().last_output = Clock::now();
  teller().told.clear();
  teller().bar_is_shown = bar_is_shown;
}

}  // namespace opjudge::cli
