// NumPy's .npy files, formats 1 to 3, as a flat list of numbers.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"

namespace opjudge {

inline constexpr std::size_t most_npy_elements = std::size_t{1} << 26U;
inline constexpr std::size_t most_npy_header_bytes = 65536;

// The elements in C order, whatever the file's byte order and layout. Both throw InputError with the cause.
std::vector<double> parse_npy(std::string_view bytes);
std::vector<double> load_npy(const fs::path& file);

std::string digest_of_values(const std::vector<double>& values);

}  // namespace opjudge
