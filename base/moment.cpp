// Reads a date with a time of day and a zone.
#include "base/moment.hpp"

#include <fmt/format.h>

#include <ctime>
#include <optional>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace opjudge {
namespace {

// Takes the first of the formats that fits off the front of the text.
bool take(std::string& text, std::initializer_list<const char*> formats, std::tm& parts, bool is_date = false) {
  for (const char* format : formats) {
    std::tm attempt = parts;
    const char* rest = strptime(text.c_str(), format, &attempt);
    if (rest == nullptr || (is_date && attempt.tm_year < 70)) continue;
    parts = attempt;
    text = std::string(trim(rest));
    return true;
  }
  return false;
}

std::chrono::milliseconds take_fraction(std::string& text) {
  if (!text.starts_with('.')) return {};
  const std::size_t end = std::min(text.find_first_not_of("0123456789", 1), text.size());
  const int count = std::stoi((text.substr(1, end - 1) + "000").substr(0, 3));
  text = std::string(trim(text.substr(end)));
  return std::chrono::milliseconds(count);
}

std::optional<std::chrono::seconds> zone_offset(std::string text) {
  for (const std::string_view name : {"utc", "gmt", "z"}) {
    if (text == name) return std::chrono::seconds(0);
    if (text.starts_with(name)) text = std::string(trim(text.substr(name.size())));
  }
  if (text.size() == 2 || (text.size() == 5 && text[2] == ':')) text.insert(1, "0");
  std::tm parts{};
  if (!take(text, {"%z"}, parts) || !text.empty() || std::abs(parts.tm_gmtoff) > 14 * 3600L) return std::nullopt;
  return std::chrono::seconds(parts.tm_gmtoff);
}

}  // namespace

Moment parse_moment(std::string_view text) {
  const auto refusal = [&](const char* cause) {
    return InputError(fmt::format("'{}' {}; write it like 2027-03-15T23:59+01:00", shorten(text, 60), cause));
  };
  std::string rest = lowercase(trim(text));
  std::tm parts{};
  take(rest, {"%a,", "%a "}, parts);
  if (!take(rest, {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y"},
            parts, true)) {
    std::string other_rest = rest;
    std::tm other = parts;
    const bool day_first = take(rest, {"%d/%m/%Y", "%d-%m-%Y"}, parts, true);
    const bool month_first = take(other_rest, {"%m/%d/%Y", "%m-%d-%Y"}, other, true);
    if (day_first && month_first && parts.tm_mon != other.tm_mon)
      throw refusal("could have the day or the month first");
    if (!day_first && !month_first) throw refusal("is not a date");
    if (!day_first) {
      rest = other_rest;
      parts = other;
    }
  }
  if (rest.starts_with('t') || rest.starts_with(',')) rest.erase(0, 1);
  if (rest.empty()) throw refusal("has no time of day and no time zone");
  if (!take(rest, {"%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M"}, parts))
    throw refusal("has no valid time of day");
  const std::chrono::milliseconds fraction = take_fraction(rest);
  if (rest.empty()) throw refusal("has no time zone");
  const std::optional<std::chrono::seconds> offset = zone_offset(rest);
  if (!offset) throw refusal("has a time zone that is neither UTC nor an offset from it");
  const int day = parts.tm_mday;
  const std::time_t seconds = timegm(&parts);
  if (parts.tm_mday != day) throw refusal("is a day that its month does not have");
  return Moment(std::chrono::seconds(seconds)) - *offset + fraction;
}

std::string later_than(const std::string& earlier, const std::string& timestamp) {
  if (timestamp > earlier) return timestamp;
  try {
    return format_timestamp(parse_moment(earlier) + std::chrono::milliseconds(1));
  } catch (const InputError&) {
    return timestamp;  // a stored time that is none must not keep later ones out of the record
  }
}

}  // namespace opjudge
