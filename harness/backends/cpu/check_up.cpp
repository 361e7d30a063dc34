// What `probe` and `profile` can learn of the CPU.
#include <omp.h>

#include <cstring>

#include "base/host_memory.hpp"
#include "harness/backends/device.hpp"
#include "harness/backends/instruments.hpp"

namespace opjudge::device {

using Unit = Figure::Unit;

std::vector<Figure> describe() {
  std::vector<Figure> figures{{"cores", static_cast<double>(omp_get_max_threads())}};
  for (const std::string& line : split(read_if_present("/proc/cpuinfo"), '\n')) {
    if (line.starts_with("cpu MHz") && figures.size() == 1)
      figures.push_back({"clock", std::strtod(line.c_str() + line.find(':') + 1, nullptr), Unit::megahertz});
  }
  for (const auto& [name, which] :
       {std::pair{"level 1 cache", _SC_LEVEL1_DCACHE_SIZE}, {"level 2 cache", _SC_LEVEL2_CACHE_SIZE}}) {
    if (const long size = sysconf(which); size > 0)
      figures.push_back({name, static_cast<double>(size), Unit::bytes});
  }
  return figures;
}

std::vector<Figure> vitals(const DeviceFacts&) {
  std::vector<Figure> figures{
      {"memory in use", static_cast<double>(count_of(total_memory()) - count_of(available_memory())), Unit::bytes}};
  for (const fs::path& sensor : visible_children("/sys/class/hwmon")) {
    if (figures.size() == 1 && contains(Strings{"coretemp", "k10temp"}, trim(read_if_present(sensor / "name"))))
      figures.push_back({"temperature",
                         std::strtod(read_if_present(sensor / "temp1_input").c_str(), nullptr) / 1000,
                         Unit::celsius});
  }
  return figures;
}

std::vector<Figure> copy_rates(std::size_t bytes) {
  const Mapping from = create_mapping(bytes, Sharing::none);
  const Mapping to = create_mapping(bytes, Sharing::none);
  Seconds best = Seconds::max();
  for (int attempt = 0; attempt < 5; ++attempt) {
    const auto start = Clock::now();
#pragma omp parallel
    {
      const auto place = [&](int thread) {
        return bytes * static_cast<std::size_t>(thread) / static_cast<std::size_t>(omp_get_num_threads());
      };
      const std::size_t first = place(omp_get_thread_num());
      std::memcpy(to.memory.get() + first, from.memory.get() + first, place(omp_get_thread_num() + 1) - first);
    }
    best = std::min<Seconds>(best, Clock::now() - start);
  }
  return {{"copy, read plus written", 2 * static_cast<double>(bytes) / best.count(), Unit::bytes_per_second}};
}

std::vector<Activity> trace(const std::function<void()>& /*work*/) {
  throw Unavailable("the CPU has no kernels to trace");
}

void show_to_profiler(const std::function<void()>& work) { work(); }

}  // namespace opjudge::device
