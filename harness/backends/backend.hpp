// The one description of each back end. All that differs between them outside their own folders is asked of this.
#pragma once

#include <string>
#include <vector>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace opjudge {

enum class Compiler : unsigned char { gcc, nvcc, hipcc, mxcc };
enum class Profiler : unsigned char { none, perf_event, ncu, rocprof };
enum class SanitizerKind : unsigned char { none, address, compute };

struct Backend {
  std::string name;
  bool is_host = false;  // its devices are the cores that compilers run on too

  Compiler compiler = Compiler::gcc;
  std::string extension;            // of a C++ file that is written for it
  Strings mapped_extensions;        // of those that it takes through a mapping header
  std::string architecture_prefix;  // of the names that --arch takes; empty if it takes none
  std::string usual_architecture;   // to compile for when neither a device nor the user says

  std::string torch_device;  // PyTorch's name for its devices
  std::string torch_build;   // the member of torch.version that is set if PyTorch can use them; may be empty

  Profiler profiler = Profiler::none;
  SanitizerKind sanitizer = SanitizerKind::none;

  // The reference's time has drifted if it has moved by more than these two together.
  double drift_share = 0;
  Microseconds drift_time{};

  // Two runs of one file can differ by these two together. Entries that are as close are measured again.
  double close_share = 0;
  Microseconds close_time{};
  std::size_t most_rounds = 0;
  Microseconds short_time{};  // a case that takes less varies with the runner, and is timed in several

  // Rough figures, for saying how long a batch will take.
  Seconds compile_estimate{};
  Seconds case_estimate{};

  std::string test_extension;  // of the self-test's submissions that it is given
  std::string test_exclusion;  // beside a file of this name, they are left out; may be empty

  // Whether two times of one reference are so far apart that measuring close entries again does not make up for it.
  bool spoils_ranks(Microseconds one, Microseconds other) const {
    const auto [least, most] = std::minmax(one, other);
    return least.count() > 0 && most > least * (1 + std::max(drift_share, close_share)) + drift_time;
  }

  bool takes_architecture(std::string_view architecture) const {
    return !architecture_prefix.empty() && architecture.starts_with(architecture_prefix);
  }
};

const std::vector<Backend>& all_backends();  // the host first
Strings backend_names();
std::string either_of(const std::vector<const Backend*>& backends);  // "cuda or hip"
// Throws InputError with the nearest name.
const Backend& backend_named(std::string_view name);

}  // namespace opjudge
