// Splits a C++ file into tokens, with no preprocessor.
#include "harness/languages/sources/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <string>

namespace opjudge {
namespace {

// The length up to and with the first `close` that follows no backslash. No such text passes the end of its line.
std::size_t length_until(std::string_view text, char close) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != close && text[end] != '\n') {
    if (text[end] == '\\') end += text.substr(end + 1).starts_with("\r\n") ? 2U : 1U;
    ++end;
  }
  return std::min(end + 1, text.size());
}

std::size_t length_through(std::string_view text, std::string_view close, std::size_t from) {
  const std::size_t found = text.find(close, from);
  return found == text.npos ? text.size() : found + close.size();
}

// Of a word, a number with its separators, or a raw string.
std::size_t length_of_word(std::string_view text) {
  const bool is_number = !is_name(text);
  std::size_t end = 1;
  while (end < text.size() && (is_word_character(text[end]) || (is_number && text[end] == '\''))) ++end;
  if (!text.substr(end - 1).starts_with("R\"")) return end;
  const std::string_view delimiter = text.substr(end + 1, 16);
  return length_through(text, ")" + std::string(delimiter.substr(0, delimiter.find('('))) + "\"", end);
}

}  // namespace

bool is_word_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

bool is_name(std::string_view token) {
  return !token.empty() && is_word_character(token[0]) && std::isdigit(static_cast<unsigned char>(token[0])) == 0;
}

Tokens tokens_of(std::string_view text) {
  Tokens tokens;
  while (!text.empty()) {
    const bool is_comment = text.starts_with("//") || text.starts_with("/*");
    std::size_t length = 1;
    if (text.starts_with("/*")) {
      length = length_through(text, "*/", 2);
    } else if (is_comment || text[0] == '#') {
      length = length_until(text, '\n');
    } else if (text[0] == '"' || text[0] == '\'') {
      length = length_until(text, text[0]);
    } else if (is_word_character(text[0])) {
      length = length_of_word(text);
    }
    if (!is_comment && text[0] != '#' && std::isspace(static_cast<unsigned char>(text[0])) == 0)
      tokens.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return tokens;
}

}  // namespace opjudge
