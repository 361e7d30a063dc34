// The device's check-up, by the measurements that the floor is made of.
#include "harness/backends/instruments.hpp"
#include "harness/referee/inspection.hpp"

namespace opjudge {

Probe probe_device(Probe probe, DeviceContext& context) {
  using Unit = Figure::Unit;
  const DeviceFacts& facts = context.facts;
  std::vector<Figure>& figures = probe.figures;
  const auto add = [&](const std::vector<Figure>& more) {
    figures.insert(figures.end(), more.begin(), more.end());
  };
  if (!probe.brief) {
    add({{.name = "name", .text = facts.name},
         {.name = "architecture", .text = facts.architecture},
         {.name = "driver", .text = facts.driver}});
    add(device::describe());
    add({{"memory", static_cast<double>(count_of(facts.memory)), Unit::bytes},
         {"last level cache", static_cast<double>(count_of(facts.cache)), Unit::bytes}});
  }
  add(device::vitals(facts));

  const Floor& floor = context.measured_floor();
  const auto add_rate = [&](const char* name, Arithmetic arithmetic, bool matrix_units) {
    if (const double rate = floor.arithmetic_rate(arithmetic, matrix_units); rate > 0)
      figures.push_back({name, 1e6 * rate, Unit::flops});
  };
  if (!probe.brief && !device::reaches_peak(Arithmetic::f16))
    figures.push_back(
        {.name = "floor", .text = "a kernel may beat it, with 16-bit arithmetic that was not measured"});
  if (!probe.brief) figures.push_back({"launch", floor.launch().count(), Unit::microseconds});
  add_rate("f32 fma", Arithmetic::f32, false);
  if (!probe.brief) {
    add_rate("f64 fma", Arithmetic::f64, false);
    if (device::has_own_memory()) add_rate("f16 fma", Arithmetic::f16, false);  // the CPU would widen them
    add_rate("f16 matrix", Arithmetic::f16, true);
    add_rate("f64 matrix", Arithmetic::f64, true);
    figures.push_back({"size", static_cast<double>(probe.bytes), Unit::bytes});
    add(device::copy_rates(probe.bytes));
  }
  figures.push_back({"read", 1e6 * floor.read_rate(probe.bytes), Unit::bytes_per_second});
  return probe;
}

}  // namespace opjudge
