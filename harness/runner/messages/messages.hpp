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
#include "harness/backends/cue.hpp"

namespace opjudge {

inline constexpr int runner_socket = 3;

inline constexpr std::size_t stack_bytes = std::size_t{64} << 20U;    // of each of a runner's threads
inline constexpr std::size_t thread_mapping_bytes = 2 * stack_bytes;  // with the guard below it

// In the scratch folder: the activities of a call that was traced.
inline constexpr const char* timeline_file = ".timeline";

// Sent with a descriptor for each buffer, and then with no size for the shared page.
struct Grant {
  std::uint64_t size = 0;
  std::uint32_t writable = 0;
  std::uint32_t is_pool = 0;  // the runner's to allocate from
};

// Who looks inside a call.
enum class Observation : std::uint64_t {  // NOLINT(performance-enum-size): no padding
  none,
  trace,
  profiler,
  sanitizer
};

// Set for a runner that will be asked for a trace, which it must prepare for before it is confined.
inline constexpr const char* will_trace_variable = "OPJUDGE_WILL_TRACE";

// Set for a runner under a profiler or a sanitizer, beside which nothing else can watch its kernels.
inline constexpr const char* under_tool_variable = "OPJUDGE_UNDER_TOOL";

// To a runner that needs types, each but a rehearsal is followed by a packet that describes the call.
struct Order {
  std::uint64_t ticket = 0;  // the report must repeat it, so none can be sent ahead of time
  std::uint32_t ranked_size = 0;
  device::Clocking clocking = device::Clocking::none;
  double rehearsal_us = -1;  // if not negative, a trusted call of this length, which only comes before loading
  std::array<std::uint64_t, max_call_buffers> offsets{};
  std::array<std::int64_t, max_arguments> parameters{};
  std::array<double, max_arguments> scalars{};
  Observation observation = Observation::none;
  std::array<std::uint64_t, max_call_buffers> sizes{};  // of the buffers, for a sanitizer

  // A head start takes a kernel of the judge's, which a profiler would count.
  device::Cue cue() const {
    return {ranked_size != 0 && observation != Observation::profiler, clocking, static_cast<std::uint32_t>(ticket)};
  }
};

struct Report {
  // The last three depend on RunnerTraits. The last two come during a long call, and are no answer to it.
  enum class Kind : std::uint8_t {
    ready,
    loaded,
    unsupported,
    done,
    failed,
    out_of_memory,
    library_kernel,
    compiling,
    not_compiling
  };

  Kind kind = Kind::ready;
  std::uint64_t ticket = 0;  // the order's; zero in a crash's report, which any thread may send at any time
  double microseconds = 0;
  std::array<char, 400> text{};
  std::array<char, 3000> returned{};  // the runner's account of the outputs that the call returned, as JSON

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
