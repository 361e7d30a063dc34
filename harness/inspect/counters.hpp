// Hardware counters of a submission's kernels, from the vendor's profiler.
#pragma once

#include "harness/judge/local_device.hpp"

namespace opjudge {

struct Counter {
  std::string group;   // and the name of its CSV file
  std::string kernel;  // its place in the call, and its name
  std::string label;
  std::string metric;  // the profiler's name for it
  std::string unit;
  double value = 0;
};

// Throws Unavailable if the profiler is absent or may not read the counters. `job` has one ranked case.
std::vector<Counter> read_counters(Job job, LocalDevice& device);

// From `ncu --csv`, in the order of our own table. Throws Unavailable for a refusal.
std::vector<Counter> parse_ncu(const std::string& report);

// rocprofv3 or the first rocprof reads a few counters in each run. From one run's file, those of the kernels
// between the referee's marks.
std::vector<Counter> read_with_rocprof(const Job& job, const LocalDevice& device);
std::vector<Counter> parse_rocprof(const std::string& table);

// One file for each group.
void write_counters(const fs::path& folder, const std::vector<Counter>& counters);

}  // namespace opjudge
