// Counts, byte sizes and durations as people write them.
#include "base/quantity.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace opjudge {
namespace {

struct Suffix {
  std::string_view text;
  double factor;
};

constexpr std::array<Suffix, 9> multiples{{{"", 1},
                                           {"k", 1e3},
                                           {"m", 1e6},
                                           {"g", 1e9},
                                           {"t", 1e12},
                                           {"ki", 0x1p10},
                                           {"mi", 0x1p20},
                                           {"gi", 0x1p30},
                                           {"ti", 0x1p40}}};
constexpr std::array<Suffix, 8> time_units{
    {{"", 1}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"sec", 1}, {"m", 60}, {"min", 60}, {"h", 3600}}};
constexpr std::array<Suffix, 1> no_suffix{{{"", 1}}};

[[noreturn]] void refuse(std::string_view text, std::string_view cause) {
  throw InputError(fmt::format("'{}' {}", shorten(text, 40), cause));
}

std::optional<double> scaled(std::string_view text, std::span<const Suffix> suffixes) {
  // Nearly all are plain numbers, and a large record has millions.
  if (double value = 0; !text.empty() && text[0] >= '0' && text[0] <= '9') {
    if (std::from_chars(text.begin(), text.end(), value) == std::from_chars_result{text.end(), {}}) return value;
  }
  const std::string plain = replace_all(lowercase(trim(text)), "_", "");
  const char* end = plain.data() + plain.size();
  double value = 0;
  const auto [rest, error] = std::from_chars(plain.data(), end, value);
  if (error != std::errc{} || !std::isfinite(value) || std::signbit(value)) return std::nullopt;
  for (const Suffix& suffix : suffixes) {
    if (trim({rest, end}) == suffix.text) return value * suffix.factor;
  }
  return std::nullopt;
}

// 2^20, with an optional +N or -N after it.
std::optional<double> power(std::string_view text) {
  const std::size_t caret = text.find('^');
  const std::size_t sign = std::min(text.find_first_of("+-", caret), text.size());
  const auto base = scaled(text.substr(0, caret), no_suffix);
  const auto exponent = scaled(text.substr(caret + 1, sign - caret - 1), no_suffix);
  const auto offset = sign == text.size() ? 0.0 : scaled(text.substr(sign + 1), no_suffix);
  if (!base || !exponent || !offset) return std::nullopt;
  return std::pow(*base, *exponent) + (sign < text.size() && text[sign] == '-' ? -*offset : *offset);
}

}  // namespace

double parse_number(std::string_view text) {
  const auto value = scaled(text, no_suffix);
  if (!value) refuse(text, "is not a number of zero or more; write it like 2, 0.5 or 1e-4");
  return *value;
}

std::int64_t parse_count(std::string_view text) {
  text = trim(text);
  if (contains(text, ",")) refuse(text, "has commas; write 1000000, 1_000_000 or 1M, and put a list in [brackets]");
  if (text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9') {
    refuse(text, "begins with a zero, as in a number split by commas; write 1000000, 1_000_000 or 1M");
  }
  const std::size_t dot = text.find('.');
  if (dot != text.npos && text.size() == dot + 4 && text.find_first_not_of("0123456789.") == text.npos) {
    refuse(text, "is ambiguous: the dot may group thousands; write the number without it");
  }
  const auto value = contains(text, "^") ? power(text) : scaled(text, multiples);
  if (!value || *value < 0) refuse(text, "is not a size; write it like 1000000, 1_000_000, 1e6, 1M, 1Mi or 2^20");
  if (*value > 0x1p53) refuse(text, "is too large");
  const double whole = std::round(*value);
  if (std::abs(*value - whole) > *value * 0x1p-51) refuse(text, "is not a whole number");
  return static_cast<std::int64_t>(whole);
}

Bytes parse_bytes(std::string_view text) {
  std::string_view number = trim(text);
  if (number.ends_with('b') || number.ends_with('B')) number.remove_suffix(1);
  const auto value = contains(number, "^") ? power(number) : scaled(number, multiples);
  if (!value || *value < 1 || *value > 0x1p60)
    refuse(text, "is not an amount of memory; write it like 512Mi or 16Gi");
  return Bytes{static_cast<std::uint64_t>(*value)};
}

Seconds parse_duration(std::string_view text) {
  const auto value = scaled(text, time_units);
  if (!value || *value <= 0 || *value > 1e6) refuse(text, "is not a time limit; write it like 500ms, 10s or 5min");
  return Seconds{*value};
}

std::string format_count(std::int64_t count) {
  const auto bits = static_cast<std::uint64_t>(count);
  if (count >= 65536 && std::has_single_bit(bits)) return fmt::format("2^{}", std::countr_zero(bits));
  if (count > 0 && count % 1'000'000 == 0) return fmt::format("{}M", count / 1'000'000);
  return std::to_string(count);
}

std::string format_bytes(Bytes bytes) {
  auto value = static_cast<double>(count_of(bytes));
  for (const char* unit : {"bytes", "KiB", "MiB", "GiB"}) {
    if (value < 1024) return fmt::format("{:.4g} {}", std::round(value * 10) / 10, unit);
    value /= 1024;
  }
  return fmt::format("{:.1f} TiB", value);
}

std::string format_duration(Seconds duration) {
  const double seconds = duration.count();
  if (seconds < 0.9995e-3) return fmt::format("{:.3g} us", seconds * 1e6);
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", seconds * 1e3);
  return seconds < 120 ? fmt::format("{:.3g} s", seconds) : fmt::format("{:.4g} min", std::round(seconds / 6) / 10);
}

std::string format_roughly(Seconds duration) {
  const double seconds = duration.count();
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

double parse_share(std::string_view text) {
  text = trim(text);
  return text.ends_with('%') ? parse_number(text.substr(0, text.size() - 1)) / 100 : parse_number(text);
}

}  // namespace opjudge
