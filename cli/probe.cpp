// opjudge probe: what a device is and what it can do, once or round after round.
#include <fmt/format.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <span>

#include "cli/current_step.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "harness/contest/contest_file.hpp"

namespace opjudge::cli {
namespace {

using Unit = Figure::Unit;

constexpr double gibibyte = 1 << 30;

std::string figure_text(const Figure& found, bool brief) {
  const double value = found.value;
  switch (found.unit) {
    case Unit::bytes:
      return format_bytes(Bytes{static_cast<std::uint64_t>(value)});
    case Unit::bytes_per_second:
      return figure(value / 1e9) + " GB/s" + (brief ? "" : " = " + figure(value / gibibyte) + " GiB/s");
    case Unit::flops:
      return figure(value / 1e9) + " GFLOP/s";
    case Unit::microseconds:
      return figure(value) + " us";
    case Unit::megahertz:
      return fmt::format("{:.0f} MHz", value);
    case Unit::celsius:
      return fmt::format("{:.0f} C", value);
    case Unit::watts:
      return fmt::format("{:.0f} W", value);
    default:
      return found.text.empty() ? fmt::format("{:.0f}", value) : found.text;
  }
}

// Each key ends in its unit.
void add_figure(Document& document, const Figure& found) {
  constexpr std::array suffixes{"", "_bytes", "_gb_per_s", "_gflop_per_s", "_us", "_mhz", "_celsius", "_watts"};
  const std::string name = replace_all(replace_all(found.name, ",", ""), " ", "_");
  Document& value = document[name + suffixes[static_cast<std::size_t>(found.unit)]];
  if (!found.text.empty()) {
    value = printable(found.text);
  } else if (found.unit == Unit::none || found.unit == Unit::bytes) {
    value = static_cast<std::uint64_t>(found.value);
  } else {
    value = rounded(found.unit == Unit::bytes_per_second || found.unit == Unit::flops ? found.value / 1e9
                                                                                      : found.value);
  }
  if (found.unit == Unit::bytes_per_second) document[name + "_gib_per_s"] = rounded(found.value / gibibyte);
}

// A GPU if there is one. No compiler is needed.
std::unique_ptr<RefereeLink> device_to_probe(const DeviceOptions& options) {
  const std::vector<const Backend*> backends = options.chosen_with_gpus_first(Contest{});
  for (const Backend* backend : std::span(backends).first(backends.size() - 1)) {
    std::unique_ptr<RefereeLink> first;
    try {
      first = std::make_unique<RefereeLink>(*backend, 0);
    } catch (const Unavailable&) {
      continue;
    }
    return options.number.value_or(0) == 0 ? std::move(first)
                                           : std::make_unique<RefereeLink>(*backend, *options.number);
  }
  return std::make_unique<RefereeLink>(*backends.back(), options.number.value_or(0));
}

class ProbeCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.value({"--size", "N", "The bytes to copy and read; by default 100Mi"}, size_, parse_memory_limit);
    flags.toggle("--watch", watch_, "Go on until Ctrl-C");
    flags.value({"--interval", "TIME", "Between rounds; by default 1s"}, interval_, parse_duration);
    flags.value({"--count", "N", "Stop after N rounds"}, count_, parse_positive);
    flags.text({"--log", "FILE", "Also add each line to this file"}, log_);
    device_.declare(flags);
    output_.declare(flags);
    for (const char* flag : {"--interval", "--count", "--log"}) flags.needs(flag, "--watch");
  }

  Exit run(const Flags& /*flags*/) override {
    watch_ ? watch() : measure_once();
    return Exit::success;
  }

 private:
  void measure_once() const {
    const std::unique_ptr<RefereeLink> device = device_to_probe(device_);
    if (count_of(size_) > count_of(device->facts().memory) / 4)
      throw InputError("--size: it may be at most a quarter of the device's " +
                       format_bytes(device->facts().memory));
    Table table({device->backend().name, ""});
    Document document{{"format", 1}, {"backend", device->backend().name}};
    for (const Figure& found : device->request<Probe>(Probe{count_of(size_)}).figures) {
      table.add({found.name, figure_text(found, false)});
      add_figure(document, found);
    }
    output_.print(table.render(Output::palette()), document);
  }

  void watch() const {
    set_usual_step("");
    std::ofstream log;
    if (!log_.empty()) log.open(log_, std::ios::app);
    if (!log) throw InputError(fmt::format("--log: cannot write to {}: {}", log_, std::strerror(errno)));
    sigset_t endings;
    sigemptyset(&endings);
    for (const int signal : {SIGINT, SIGTERM}) sigaddset(&endings, signal);
    sigprocmask(SIG_BLOCK, &endings, nullptr);

    const std::unique_ptr<RefereeLink> device = device_to_probe(device_);
    for (int round = 1;; ++round) {
      const auto next = Clock::now() + interval_;
      const std::vector<Figure> figures = device->request<Probe>(Probe{count_of(size_), true}).figures;
      std::string text = system_time().timestamp();
      Document document{{"time", text}};
      for (const Figure& found : figures) {
        text += fmt::format("  {} {}", found.name, figure_text(found, true));
        add_figure(document, found);
      }
      const std::string line = output_.line(text, document);
      if (std::fputs(line.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
        throw_errno("cannot write to standard output");
      if (log.is_open() && !(log << line << std::flush)) throw_errno("cannot write to " + log_);
      const double left = std::max(Seconds(next - Clock::now()).count(), 0.0);
      const timespec pause{static_cast<time_t>(left), static_cast<long>(std::fmod(left, 1) * 1e9)};
      if (round == count_ || sigtimedwait(&endings, nullptr, &pause) > 0) return;
    }
  }

  Bytes size_ = mebibytes(100);
  bool watch_ = false;
  Seconds interval_{1};
  int count_ = 0;
  std::string log_;
  DeviceOptions device_;
  Output output_;
};

}  // namespace

CommandEntry probe_command() {
  return {"probe", "Show what the device is, and measure its latency, arithmetic and bandwidth",
          "opjudge probe --watch --interval 5s --log gpu.log", std::make_shared<ProbeCommand>()};
}

}  // namespace opjudge::cli
