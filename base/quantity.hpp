// Counts, byte sizes and durations as people write them. The parsers throw InputError with the cause.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace opjudge {

using Seconds = std::chrono::duration<double>;
using Microseconds = std::chrono::duration<double, std::micro>;
using Clock = std::chrono::steady_clock;

enum class Bytes : std::uint64_t {};
constexpr std::uint64_t count_of(Bytes bytes) { return static_cast<std::uint64_t>(bytes); }
constexpr Bytes mebibytes(std::uint64_t count) { return Bytes{count << 20U}; }

double parse_number(std::string_view text);       // 0.5, 1e-4
double parse_share(std::string_view text);        // 0.1, 10%
std::int64_t parse_count(std::string_view text);  // 1000000, 1_000_000, 1e6, 1M, 1Mi, 2^20, 2^22+3
Bytes parse_bytes(std::string_view text);         // 16Gi, 16GiB, 500M
Seconds parse_duration(std::string_view text);    // 500ms, 10s, 5min, 1h; a bare number is seconds

std::string format_count(std::int64_t count);  // 2^27, 200M, 1023
std::string format_bytes(Bytes bytes);
std::string format_duration(Seconds duration);
std::string format_roughly(Seconds duration);  // 40 s, 12 min, 2.5 h

}  // namespace opjudge
