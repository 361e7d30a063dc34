// Seeds.
#include "harness/judge/seed.hpp"

#include <fmt/format.h>
#include <sys/random.h>

#include <array>
#include <charconv>
#include <cstdint>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace opjudge {

std::string fresh_seed() {
  std::array<unsigned char, 16> bytes{};
  if (getrandom(bytes.data(), bytes.size(), 0) != static_cast<ssize_t>(bytes.size()))
    throw_errno("cannot draw a seed");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string parse_seed(std::string_view text) {
  std::string digits = lowercase(trim(text));
  if (digits.size() == 32 && digits.find_first_not_of("0123456789abcdef") == digits.npos) return digits;
  const bool hexadecimal = digits.starts_with("0x");
  const char* end = digits.data() + digits.size();
  std::uint64_t number = 0;
  const auto [rest, error] =
      std::from_chars(digits.data() + (hexadecimal ? 2 : 0), end, number, hexadecimal ? 16 : 10);
  if (error != std::errc{} || rest != end) {
    throw InputError(fmt::format("'{}' is neither a whole number nor the 32 hexadecimal digits of an entry's seed",
                                 shorten(text, 40)));
  }
  return fmt::format("{:032x}", number);
}

}  // namespace opjudge
