// What each kernel takes of a multiprocessor, from the compiler's report.
#pragma once

#include <string>
#include <vector>

namespace opjudge {

struct KernelResources {
  std::string symbol;
  std::string architecture;
  int registers = 0;
  int stack_bytes = 0;
  int spill_stores = 0;  // in bytes
  int spill_loads = 0;
  int shared_bytes = 0;   // the static part
  int bound_threads = 0;  // __launch_bounds__; 0 where it is not given
  int bound_blocks = 0;
  int scalar_registers = 0;  // these two on AMD alone, where `registers` are the vector ones
  int waves = 0;             // that a SIMD can hold

  // That of its launch bounds, or else a usual one.
  int block_size() const { return bound_threads > 0 ? bound_threads : 256; }
};

struct Occupancy {
  double share = 0;  // of the threads that a multiprocessor can hold
  std::string limit;
};

// Takes the report's lines out of the log.
std::vector<KernelResources> take_resources(std::string& log);
// Lines to add to a log: ptxas does not report the launch bounds, so they are read from the PTX.
std::string launch_bounds_in(std::string_view ptx);

Occupancy occupancy_of(const KernelResources& kernel);
// A sentence on what other launch bounds would allow; empty if it does not spill.
std::string spill_warning(const KernelResources& kernel);

// Demangled, with no namespaces and no parameters, and with long template arguments cut.
std::string readable_name(const std::string& symbol);

}  // namespace opjudge
