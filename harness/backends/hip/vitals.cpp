// What the driver says of an AMD card under /sys.
#include <fmt/format.h>

#include "harness/backends/device.hpp"
#include "harness/backends/instruments.hpp"

namespace opjudge::device {

std::vector<Activity> trace(const std::function<void()>& /*work*/) {
  throw Unavailable("opjudge traces no kernels on HIP; --counters has their times");
}

static fs::path card_folder(const DeviceFacts& facts) {
  return "/sys/bus/pci/devices/" + facts.identity.substr(facts.identity.find('@') + 1);
}

std::vector<Figure> vitals(const DeviceFacts& facts) {
  using Unit = Figure::Unit;
  std::vector<Figure> figures{
      {"memory in use", static_cast<double>(count_of(facts.memory) - count_of(free_memory())), Unit::bytes}};
  for (const fs::path& sensors : visible_children(card_folder(facts) / "hwmon")) {
    const auto add = [&](const char* name, const char* file, double divisor, Unit unit) {
      if (const std::string text = read_if_present(sensors / file); !text.empty())
        figures.push_back({name, std::strtod(text.c_str(), nullptr) / divisor, unit});
    };
    add("clock now", "freq1_input", 1e6, Unit::megahertz);
    add("temperature", fs::exists(sensors / "temp1_input") ? "temp1_input" : "temp2_input", 1e3, Unit::celsius);
    add("power", fs::exists(sensors / "power1_average") ? "power1_average" : "power1_input", 1e6, Unit::watts);
  }
  return figures;
}

std::vector<Diagnostic> sources_of_noise(const DeviceFacts& facts) {
  const std::size_t others = std::max<std::size_t>(visible_children("/sys/class/kfd/kfd/proc").size(), 1) - 1;
  const std::string level(trim(read_if_present(card_folder(facts) / "power_dpm_force_performance_level")));
  return {{"other users", others == 0 ? "none" : fmt::format("{} more processes have an AMD GPU open", others),
           others == 0 ? "" : "give the judge a GPU of its own; rocm-smi --showpids names them"},
          {"performance level", level.empty() ? "none is visible" : level,
           level == "low" ? "run `rocm-smi --setperflevel auto` as root" : ""}};
}

}  // namespace opjudge::device
