// Progress and warnings on standard error.
#include "cli/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>

#include <cstdio>
#include <utility>

#include "cli/current_step.hpp"
#include "cli/output.hpp"

namespace opjudge::cli {
namespace {

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string fitted(std::string text, std::size_t width) {
  while (display_width(text) > width) {
    while ((static_cast<unsigned char>(text.back()) & 0xc0U) == 0x80) text.pop_back();
    text.pop_back();
  }
  return text;
}

}  // namespace

Console::Console(Detail detail)
    : detail_(detail), has_bar_(is_capable_terminal(STDERR_FILENO)), palette_(palette_for(STDERR_FILENO)) {}

void Console::progress(double fraction, const std::string& doing) {
  set_step(fraction > 0 ? fmt::format("{} ({:.0f}%)", doing, 100 * fraction) : doing);
  if (std::exchange(fraction_, fraction) > fraction + 0.5) began_ = Clock::now();
  if (!has_bar_ || (bar_shown_ && Clock::now() - last_drawn_ < std::chrono::milliseconds(50))) return;
  constexpr std::size_t cells = 24;
  const auto full = static_cast<std::size_t>(std::clamp(fraction, 0.0, 1.0) * cells);
  const Seconds spent = Clock::now() - began_;
  const std::string left =
      spent > Seconds{2} && fraction > 0 ? ", " + format_roughly(spent * (1 - fraction) / fraction) + " left:" : "";
  const std::string line = fmt::format("[{}{}] {:3.0f}%{} {}", std::string(full, '#'),
                                       std::string(cells - full, '.'), 100 * fraction, left, printable(doing));
  std::fputs(("\r" + fitted(line, terminal_width() - 1) + "\x1b[K").c_str(), stderr);
  note_output(bar_shown_ = true);
  last_drawn_ = Clock::now();
}

void Console::built(const Program& program) {
  if (detail_ != Detail::logs) return;
  quote(program.log);
  for (const KernelResources& kernel : program.kernels) {
    if (const std::string warning = spill_warning(kernel); !warning.empty()) warn(warning);
  }
}

void Console::finished(const Judging& judging) {
  if (detail_ == Detail::logs) return quote(judging.run_log);
  const Entry& entry = judging.entry;
  const bool names_operator = contains(lowercase(entry.source.file), entry.operator_name);
  const std::string file = entry.source.file + (names_operator ? "" : " for " + entry.operator_name);
  print_line(fmt::format("{} {}/{}: {}", entry.backend, printable(entry.team), printable(file),
                         palette_.paint(ink_of(entry.status.verdict), name_of(entry.status.verdict))));
}

void Console::note(const std::string& text) { print_line(printable(text)); }

void Console::warn(const std::string& text) {
  print_line(palette_.paint(Ink::yellow, "warning: ") + printable(text));
}

void Console::quote(const std::string& log) {
  constexpr std::size_t most_lines = 40;
  const Strings lines = split(log, '\n');
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i)
    print_line(printable(shorten(lines[i], 400), true));
  if (lines.size() > most_lines) print_line(fmt::format("... and {} more lines", lines.size() - most_lines));
}

void Console::clear() {
  set_step("");
  if (!std::exchange(bar_shown_, false)) return;
  std::fputs("\r\x1b[K", stderr);
  note_output();
}

void Console::print_line(const std::string& safe_text) {
  if (bar_shown_) clear();
  note_output();
  std::fputs((safe_text + "\n").c_str(), stderr);
}

}  // namespace opjudge::cli
