// Text from strangers: decoding it, comparing it and making it safe to show.
#include "base/text.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <numeric>

#include "base/errors.hpp"
#include "base/unistring.hpp"

namespace opjudge {
namespace {

struct CodePoint {
  char32_t value;
  std::size_t length;  // 0 if the text does not begin with valid UTF-8
};

const std::uint8_t* bytes_of(std::string_view text) { return reinterpret_cast<const std::uint8_t*>(text.data()); }

CodePoint first_code_point(std::string_view text) {
  std::uint32_t value = 0;
  const int length = u8_mbtoucr(&value, bytes_of(text), text.size());
  return {value, static_cast<std::size_t>(std::max(length, 0))};
}

// C0 and C1 controls, and the characters that reorder or break a line unseen.
bool is_control(char32_t c) {
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) ||
         c == 0xfeff || c == 0xfffe || c == 0xffff;
}

// Stops at the first bytes that are not valid in the encoding.
struct Conversion {
  std::string text;
  bool is_whole = false;
};

Conversion convert(std::string_view bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw InputError("unknown encoding '" + printable(encoding) + "'; `iconv --list` has the names");
  std::string input(bytes);
  std::string output(input.size() * 4, '\0');
  char* from = input.data();
  char* to = output.data();
  std::size_t from_left = input.size();
  std::size_t to_left = output.size();
  iconv(converter, &from, &from_left, &to, &to_left);
  iconv(converter, nullptr, nullptr, &to, &to_left);  // a letter may have been held back for its accent
  iconv_close(converter);
  output.resize(output.size() - to_left);
  return {std::move(output), from_left == 0};
}

std::string without_byte_order_mark(std::string text) {
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  return text;
}

bool has_utf16_mark(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  return first == text.npos ? std::string_view{} : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

Strings split(std::string_view text, char separator) {
  Strings parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string join(const Strings& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  if (from.empty()) return text;
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = text.find(from); at != text.npos; at = text.find(from, done)) {
    result.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  return result.append(text, done);
}

bool is_utf8(std::string_view bytes) { return u8_check(bytes_of(bytes), bytes.size()) == nullptr; }

std::string decode(std::string_view bytes) {
  if (!has_utf16_mark(bytes)) return without_byte_order_mark(std::string(bytes));
  Conversion converted = convert(bytes, "UTF-16");
  return converted.is_whole ? std::move(converted.text) : std::string(bytes);
}

std::string decode_as(std::string_view bytes, const std::string& encoding) {
  const std::string unicode = has_utf16_mark(bytes) ? "UTF-16" : "UTF-8";
  Conversion converted = convert(bytes, encoding.empty() ? unicode : encoding);
  const std::size_t null = converted.text.find('\0');
  if (converted.is_whole && null == std::string::npos) return without_byte_order_mark(std::move(converted.text));
  const std::string before = replace_all(converted.text.substr(0, null), "\r\n", "\n");
  throw NotInEncoding{1 + std::ranges::count(before, '\n') + std::ranges::count(before, '\r')};
}

std::string printable(std::string_view text, bool multiline) {
  std::string result;
  while (!text.empty()) {
    const auto [value, length] = first_code_point(text);
    const std::string_view bytes = text.substr(0, std::max<std::size_t>(length, 1));
    if (length != 0 && (!is_control(value) || (multiline && (value == '\n' || value == '\t')))) {
      result += bytes;
    } else if (!multiline || !text.starts_with("\r\n")) {
      for (const char byte : bytes) result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
    text.remove_prefix(bytes.size());
  }
  return result;
}

std::string counted(std::size_t number, const std::string& noun, const std::string& plural) {
  if (number == 1) return "1 " + noun;
  return fmt::format("{} {}", number, plural.empty() ? noun + "s" : plural);
}

std::string shorten(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && (static_cast<unsigned char>(text[limit]) & 0xc0U) == 0x80) --limit;
  return fmt::format("{}... ({} more bytes)", text.substr(0, limit), text.size() - limit);
}

std::size_t display_width(std::string_view text) {
  return static_cast<std::size_t>(u8_width(bytes_of(text), text.size(), "UTF-8"));
}

std::string folded(std::string_view text) {
  std::size_t size = 0;
  const std::unique_ptr<std::uint8_t, decltype(&std::free)> result(
      u8_casefold(bytes_of(text), text.size(), nullptr, &uninorm_nfc, nullptr, &size), std::free);
  if (!result) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(result.get()), size};
}

std::string nearest(std::string_view word, const Strings& candidates) {
  const std::string wanted = lowercase(word.substr(0, 256));
  const auto best = std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
    // A name cut short is nearer than a shorter name that happens to need few edits.
    const std::string known = lowercase(candidate);
    return std::pair(wanted.size() < 3 || !contains(known, wanted), edit_distance(wanted, known));
  });
  return best == candidates.end() ? "" : *best;
}

bool is_near(std::string_view word, std::string_view candidate) {
  const std::string wanted = lowercase(word.substr(0, 256));
  const std::string known = lowercase(candidate);
  const std::size_t shorter = std::min(wanted.size(), known.size());
  if (shorter >= 3 && (contains(known, wanted) || contains(wanted, known))) return true;
  // Two letters that have changed places are two edits.
  const bool is_shuffled = shorter == 4 && std::ranges::is_permutation(wanted, known);
  return edit_distance(wanted, known) <= std::max<std::size_t>(is_shuffled ? 2 : 1, (shorter + 1) / 3);
}

std::string hint_at_nearest(std::string_view word, const Strings& candidates) {
  const std::string best = nearest(word, candidates);
  return !best.empty() && is_near(word, best) ? fmt::format("; did you mean '{}'?", best) : "";
}

std::string unknown_name(std::string_view kind, std::string_view word, const Strings& known) {
  const std::string start = fmt::format("unknown {} '{}'", kind, shorten(word, 80));
  if (known.empty()) return start + "; there are none here";
  const std::string hint = hint_at_nearest(word, known);
  if (hint.empty()) return fmt::format("{}. The choices are {}", start, join(known));
  return known.size() == 1 ? start + hint : fmt::format("{}{} The choices are {}", start, hint, join(known));
}

}  // namespace opjudge
