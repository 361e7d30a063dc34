// Progress and warnings on standard error: a bar on a terminal, plain lines in a pipe.
#pragma once

#include <unistd.h>

#include <string>

#include "base/quantity.hpp"
#include "harness/judge/observer.hpp"
#include "scoring/reports/table.hpp"

namespace opjudge::cli {

class Console final : public Observer {
 public:
  // Of each judging: a line with its verdict, or what the compiler and the submission printed.
  enum class Detail : unsigned char { verdicts, logs };

  explicit Console(Detail detail = Detail::verdicts);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() override { clear(); }

  void progress(double fraction, const std::string& doing) override;
  void built(const Program& program) override;
  void finished(const Judging& judging) override;
  void note(const std::string& text) override;
  void warn(const std::string& text) override;

  // A compiler's or a submission's output, cut to what a screen can hold.
  void quote(const std::string& log);
  void clear();

 private:
  void print_line(const std::string& safe_text);

  Detail detail_;
  bool has_bar_;
  Palette palette_;
  bool bar_shown_ = false;
  Clock::time_point last_drawn_;
  Clock::time_point began_ = Clock::now();  // of what the bar now shows
  double fraction_ = 0;
};

}  // namespace opjudge::cli
