// The words in which a wrong output is reported.
#include <fmt/format.h>

#include <cmath>
#include <opjudge/key_order.hpp>
#include <opjudge/tolerance.hpp>

namespace opjudge {

Finding operator&(const Finding& a, const Finding& b) {
  Finding both = !a.wrong() || (b.wrong() && b.index < a.index) ? b : a;
  both.tolerance_used = std::max(a.tolerance_used, b.tolerance_used);
  return both;
}

std::string show_key(KeyType type, std::uint64_t bits) {
  const auto word = static_cast<std::uint32_t>(bits);
  if (type == KeyType::i64) return std::to_string(static_cast<std::int64_t>(bits));
  if (type == KeyType::i32) return std::to_string(static_cast<std::int32_t>(word));
  if (type == KeyType::f64) return detail::show(bits_as<double>(bits));
  if (type != KeyType::f16) return detail::show(bits_as<float>(type == KeyType::bf16 ? word << 16U : word));
  const std::uint32_t magnitude = word & 0x7fffU;
  const float size = magnitude < 0x7c00U    ? bits_as<float>(magnitude << 13U) * 0x1p112F
                     : magnitude == 0x7c00U ? INFINITY
                                            : NAN;
  return detail::show(word == magnitude ? size : -size);
}

namespace detail {

std::string show(float value) { return fmt::format("{}", value); }
std::string show(double value) { return fmt::format("{}", value); }

Finding mistake(const char* name, const Tally& tally, std::size_t n, const std::string& actual,
                const std::string& due) {
  Finding finding;
  finding.mistake = fmt::format("{}[{}] is {} but should be {} ({} of {} elements {})", name, tally.first, actual,
                                due, tally.count, n, tally.count == 1 ? "differs" : "differ");
  finding.index = tally.first;
  return finding;
}

Finding stray(const char* name, const Spread& spread, std::size_t n, double real, double imaginary, const Due& due,
              bool is_complex) {
  // Enough digits to show a float whole, or a difference as small as the tolerance.
  const int digits = due.tolerance > 0 && due.tolerance < 1e-8 * std::abs(due.value) ? 17 : 9;
  const auto text = [&](double x, double y) {
    return is_complex ? fmt::format("{0:.{2}g}{1:+.{2}g}i", x, y, digits) : fmt::format("{:.{}g}", x, digits);
  };
  const bool has_margin = due.tolerance > 0 && std::isfinite(due.value);
  Finding finding =
      mistake(name, spread.bad, n, text(real, imaginary),
              text(due.value, due.imaginary) + (has_margin ? fmt::format(" +- {:.2g}", due.tolerance) : ""));
  if (std::isfinite(spread.worst))
    finding.mistake += fmt::format("; the worst error is {:.3g} times its tolerance", spread.worst);
  finding.tolerance_used = spread.worst;
  return finding;
}

}  // namespace detail
}  // namespace opjudge
