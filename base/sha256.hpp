// SHA-256 digests.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace opjudge {

std::array<unsigned char, 32> sha256(std::string_view bytes);
std::string sha256_hex(std::string_view bytes);

// A digest of several parts in which their boundaries count.
std::string sha256_of_parts(const std::vector<std::string>& parts);

}  // namespace opjudge
