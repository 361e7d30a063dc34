// Splits a C++ file into tokens, with no preprocessor.
#pragma once

#include <string_view>
#include <vector>

namespace opjudge {

using Tokens = std::vector<std::string_view>;

bool is_word_character(char c);
bool is_name(std::string_view token);

// Words, literals and single signs, without comments and preprocessor lines. They point into the text.
Tokens tokens_of(std::string_view text);

}  // namespace opjudge
