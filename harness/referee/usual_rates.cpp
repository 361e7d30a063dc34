// The rates that a device has lately reached.
#include "harness/referee/usual_rates.hpp"

#include <fmt/format.h>

namespace opjudge {

double usual_rate(const fs::path& file, double measured) {
  constexpr double least_undisturbed_share = 0.8;
  const double kept =
      is_newer_than(file, std::chrono::hours(24)) ? std::strtod(read_if_present(file).c_str(), nullptr) : 0;
  if (measured < least_undisturbed_share * kept) return kept;
  try {
    write_atomically(file, fmt::format("{}\n", measured));
  } catch (const std::exception&) {
    return measured;  // a cache that cannot be written is no reason to stop measuring
  }
  return measured;
}

}  // namespace opjudge
