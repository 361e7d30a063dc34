// What passes between referee and runner: fixed-size packets. The runner's are untrusted once it has said `ready`.
#pragma once

#include <array>
#include <cstdint>
#include <opjudge/call.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"
#include "harness/backends/device.hpp"

namespace opjudge {

inline constexpr int runner_socket = 3;

// Sent with a descriptor for each buffer, and then with no size for the completion flag.
struct Grant {
  std::uint64_t size = 0;
  std::uint64_t writable = 0;
};

struct Order {
  std::uint64_t ticket = 0;  // the report must repeat it, so none can be sent ahead of time
  std::uint64_t ranked_size = 0;
  double rehearsal_us = -1;  // if not negative, a trusted call of this length, which only comes before loading
  std::array<std::uint64_t, max_call_buffers> offsets{};
  std::array<std::int64_t, max_arguments> parameters{};
  std::array<double, max_arguments> scalars{};
};

struct Report {
  enum class Kind : std::uint8_t { ready, loaded, unsupported, done, failed, out_of_memory };

  Kind kind = Kind::ready;
  std::uint64_t ticket = 0;  // the order's; zero in a crash's report, which any thread may send at any time
  double microseconds = 0;
  std::array<char, 400> text{};

  static Report of(Kind kind, std::string_view text = {});
  std::string message() const;  // printable
};

// Empty unless the bytes are one well-formed report.
std::optional<Report> parse_report(std::span<const std::byte> packet);

// False if the other side has gone, or has let its queue fill up. `attached` may be -1.
bool send_packet(int socket, const void* packet, std::size_t size, int attached = -1);
// Never blocks. Returns the size of the packet, which is cut to fit, or no more than zero if there is none.
ssize_t receive_waiting(int socket, std::span<std::byte> packet, Descriptor* attached = nullptr);
// Blocks. False if the other side has gone.
bool receive_packet(int socket, void* packet, std::size_t size, Descriptor* attached = nullptr);

}  // namespace opjudge
