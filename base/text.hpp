// Text from strangers: decoding it, comparing it and making it safe to show.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace opjudge {

using Strings = std::vector<std::string>;

std::string lowercase(std::string_view text);  // of ASCII letters only
std::string_view trim(std::string_view text);
Strings split(std::string_view text, char separator);
std::string join(const Strings& parts, std::string_view separator = ", ");
std::string replace_all(std::string text, std::string_view from, std::string_view to);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }
inline bool contains(const Strings& list, std::string_view item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

bool is_utf8(std::string_view bytes);

// A file's text with no BOM. UTF-16, which its BOM declares, becomes UTF-8. Any other bytes stay as they are.
std::string decode(std::string_view bytes);

struct NotInEncoding {
  std::ptrdiff_t line = 0;
};

// Text in one of iconv's encodings, as UTF-8 with no BOM. With no encoding, it is UTF-8, or UTF-16 with a BOM.
// Throws NotInEncoding, or InputError for an encoding that is unknown.
std::string decode_as(std::string_view bytes, const std::string& encoding);

// Valid UTF-8 in which every control character, bar newline and tab where `multiline`, is spelled out as \xNN.
std::string printable(std::string_view text, bool multiline = false);

// "1 team" or "2 teams". The plural is needed only if it is not the noun with an s.
std::string counted(std::size_t number, const std::string& noun, const std::string& plural = "");

// At most about `limit` bytes, with a note of what was left out.
std::string shorten(std::string_view text, std::size_t limit);

// The columns that printable text takes on a terminal.
std::size_t display_width(std::string_view text);

// Equal for names that differ only in letter case or in Unicode's normal form.
std::string folded(std::string_view text);

// The candidate that takes the fewest edits to reach; empty if there are none.
std::string nearest(std::string_view word, const Strings& candidates);
bool is_near(std::string_view word, std::string_view candidate);  // a slip of the hand could make one of the other
// "; did you mean 'NAME'?", or nothing if no candidate is near.
std::string hint_at_nearest(std::string_view word, const Strings& candidates);

// "unknown KIND 'word'; did you mean ...", with all the choices.
std::string unknown_name(std::string_view kind, std::string_view word, const Strings& known);

}  // namespace opjudge
