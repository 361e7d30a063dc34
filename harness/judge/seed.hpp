// Seeds: 128 bits, as 32 hexadecimal digits.
#pragma once

#include <string>
#include <string_view>

namespace opjudge {

std::string fresh_seed();

// From those digits or from a number. Throws InputError.
std::string parse_seed(std::string_view text);

}  // namespace opjudge
