// Progress and warnings on standard error: a bar on a terminal, plain lines in a pipe.
#pragma once

#include <unistd.h>

#include <string>

#include "base/quantity.hpp"
#include "harness/batch/observer.hpp"
#include "scoring/table.hpp"

namespace opjudge::cli {

// Colour if the descriptor is a terminal that can show it, and NO_COLOR is not set.
Palette palette_for(int descriptor);

class Console final : public Observer {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() override { clear(); }

  void progress(double fraction, const std::string& doing) override;
  void finished(const Entry& entry) override;
  void note(const std::string& text) override;
  void warn(const std::string& text) override;

  // A compiler's or a submission's output, cut to what a screen can hold.
  void quote(const std::string& log);
  void clear();

 private:
  void print_line(const std::string& safe_text);

  bool has_bar_;
  Palette palette_;
  bool bar_shown_ = false;
  Clock::time_point last_drawn_;
  Clock::time_point began_ = Clock::now();  // of what the bar now shows
  double fraction_ = 0;
};

}  // namespace opjudge::cli
