// opjudge probe: what a device is and what it can do, once or round after round.
#include <fmt/format.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"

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
std::unique_ptr<RefereeLink> device_to_probe(const Arguments& arguments) {
  Strings backends = choices("--backend", arguments.backends, backend_names);
  if (backends.empty()) backends = {"cuda", "hip", "cpu"};
  for (const std::string& backend : backends) {
    try {
      return std::make_unique<RefereeLink>(backend, chosen_device(arguments));
    } catch (const Unavailable& cause) {
      if (backend == backends.back() || contains(cause.what(), "there is no device"))
        throw Unavailable(fmt::format("the {} back end is not usable: {}", backend, cause.what()));
    }
  }
  return nullptr;
}

void watch_device(const Arguments& arguments, std::size_t bytes, const Output& output) {
  const Seconds interval =
      arguments.interval.empty() ? Seconds{1} : parse_flag("--interval", arguments.interval, parse_duration);
  const int count = arguments.count.empty() ? 0 : parse_flag("--count", arguments.count, parse_positive);
  std::ofstream log;
  if (!arguments.log.empty()) log.open(arguments.log, std::ios::app);
  if (!log) throw InputError(fmt::format("--log: cannot write to {}: {}", arguments.log, std::strerror(errno)));
  sigset_t endings;
  sigemptyset(&endings);
  for (const int signal : {SIGINT, SIGTERM}) sigaddset(&endings, signal);
  sigprocmask(SIG_BLOCK, &endings, nullptr);

  const std::unique_ptr<RefereeLink> device = device_to_probe(arguments);
  for (int round = 1;; ++round) {
    const auto next = Clock::now() + interval;
    const std::vector<Figure> figures = device->request<Probe>(Probe{bytes, true}).figures;
    std::string text = timestamp();
    Document document{{"time", text}};
    for (const Figure& found : figures) {
      text += fmt::format("  {} {}", found.name, figure_text(found, true));
      add_figure(document, found);
    }
    const std::string line = output.line(text, document);
    if (std::fputs(line.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
      throw_errno("cannot write to standard output");
    if (log.is_open() && !(log << line << std::flush)) throw_errno("cannot write to " + arguments.log);
    const double left = std::max(Seconds(next - Clock::now()).count(), 0.0);
    const timespec pause{static_cast<time_t>(left), static_cast<long>(std::fmod(left, 1) * 1e9)};
    if (round == count || sigtimedwait(&endings, nullptr, &pause) > 0) return;
  }
}

Exit probe(const Arguments& arguments) {
  const Output output(arguments);
  const std::size_t bytes =
      count_of(arguments.size.empty() ? mebibytes(100) : parse_flag("--size", arguments.size, parse_memory_limit));
  if (arguments.watch) {
    watch_device(arguments, bytes, output);
    return Exit::success;
  }
  if (!(arguments.interval + arguments.count + arguments.log).empty())
    throw InputError("--interval, --count and --log need --watch");
  const std::unique_ptr<RefereeLink> device = device_to_probe(arguments);
  if (bytes > count_of(device->facts().memory) / 4)
    throw InputError("--size: it may be at most a quarter of the device's " + format_bytes(device->facts().memory));
  Table table({device->backend(), ""});
  Document document{{"format", 1}, {"backend", device->backend()}};
  for (const Figure& found : device->request<Probe>(Probe{bytes}).figures) {
    table.add({found.name, figure_text(found, false)});
    add_figure(document, found);
  }
  output.print(table.render(palette_for(STDOUT_FILENO)), document);
  return Exit::success;
}

}  // namespace

Command probe_command() {
  return {.name = "probe",
          .summary = "Show what the device is, and measure its latency, arithmetic and bandwidth",
          .example = "opjudge probe --watch --interval 5s --log gpu.log",
          .flags = {"--size", "--watch", "--interval", "--count", "--log", "--backend", "--device", "--format"},
          .run = probe};
}

}  // namespace opjudge::cli
