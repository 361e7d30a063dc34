// Ways to spoil a right output, in host memory.
#pragma once

#include <array>
#include <opjudge/task.hpp>
#include <vector>

namespace opjudge {

using HostBuffer = std::vector<std::byte>;

// One output buffer of one call.
struct RightOutput {
  const Buffer& buffer;
  const HostBuffer& right;
  const HostBuffer& unwritten;  // what it held before the call
  const HostBuffer& previous;   // the right answer to the call before
  bool exact;                   // only these very bits are right
  std::uint32_t random_word;
};

struct Spoiler {
  const char* name;  // several may share one
  HostBuffer (*spoil)(const RightOutput& output);
};

inline constexpr const char* last_answer = "the last call's answer";
extern const std::array<Spoiler, 9> spoilers;

// Whether the difference is one that no reasonable tolerance allows: in some element, 5% of the largest one.
bool is_plainly_wrong(const HostBuffer& spoiled, const RightOutput& output);

}  // namespace opjudge
