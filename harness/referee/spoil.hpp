// Ways to spoil a right output, in the device's memory. An output may take gigabytes, so none reads all of it.
#pragma once

#include <array>
#include <opjudge/task.hpp>

namespace opjudge {

// One output buffer of one call. All that it points to is in the device's memory.
struct RightOutput {
  const Buffer& buffer;
  std::byte* place;  // which holds the right answer until it is spoiled
  const std::byte* right;
  const std::byte* unwritten;  // what it held before the call
  const std::byte* previous;   // the right answer to the call before
  bool exact;                  // only these very bits are right
  std::uint32_t random_word;
};

struct Spoiler {
  const char* name;  // several may share one
  // Returns whether the output is now wrong by more than any reasonable tolerance allows: in some element, by 5%
  // of the largest one.
  bool (*spoil)(const RightOutput& output);
};

inline constexpr const char* all_zeros = "zeros";
inline constexpr const char* last_answer = "the last call's answer";

extern const std::array<Spoiler, 9> spoilers;

void fill_with_zeros(std::byte* place, std::size_t bytes);

}  // namespace opjudge
