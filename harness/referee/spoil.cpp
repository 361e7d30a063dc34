// Ways to spoil a right output, in host memory.
#include "harness/referee/spoil.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <opjudge/types.hpp>

namespace opjudge {
namespace {

using Code = Buffer::Type::Code;

// Of a complex element, these read and write the real part.
double read_element(const HostBuffer& bytes, const Buffer& buffer, std::size_t index) {
  return buffer.read(&bytes[index * buffer.element_bytes]);
}

void write_element(HostBuffer& bytes, const Buffer& buffer, std::size_t index, double value) {
  const auto store = [&](auto typed, std::size_t size) {
    std::memcpy(&bytes[index * buffer.element_bytes], &typed, size);
  };
  const Code code = buffer.type().code;
  const std::size_t size = buffer.element_bytes / (code == Code::complex ? 2 : 1);
  if (code == Code::bfloat) return store(bf16(static_cast<float>(value)), size);
  if (code != Code::floating && code != Code::complex)
    return store(std::llround(value), std::min<std::size_t>(size, 8));
  if (size == 2) return store(static_cast<f16>(static_cast<float>(value)), size);
  size == 4 ? store(static_cast<float>(value), size) : store(value, sizeof value);
}

double largest_finite(const RightOutput& output) {
  double largest = 0;
  for (std::size_t i = 0; i < output.buffer.size(); ++i) {
    const double value = read_element(output.right, output.buffer, i);
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

bool holds_floats(const Buffer& buffer) { return buffer.kind == 'f' || buffer.kind == 'c'; }

std::size_t random_index(const RightOutput& output) { return below(output.random_word, output.buffer.size()); }

// By one bit where the answer is exact, and otherwise by a quarter of the largest element.
HostBuffer with_changed_element(const RightOutput& output, std::size_t index) {
  HostBuffer bytes = output.right;
  if (output.exact || output.buffer.kind == 'b') {
    bytes[index * output.buffer.element_bytes] ^= std::byte{1};
    return bytes;
  }
  const double value = read_element(bytes, output.buffer, index);
  if (!std::isfinite(value)) {
    // All of it, since a complex number with NaN in either part is NaN.
    std::memset(&bytes[index * output.buffer.element_bytes], 0, output.buffer.element_bytes);
    return bytes;
  }
  const double largest = largest_finite(output);
  const double step = std::max(largest > 0 ? largest / 4 : 1, holds_floats(output.buffer) ? 0.0 : 1.0);
  write_element(bytes, output.buffer, index, value >= step ? value - step : value + step);
  return bytes;
}

// The last few elements come from `source`.
HostBuffer with_tail_from(const RightOutput& output, const HostBuffer& source) {
  HostBuffer bytes = output.right;
  const std::size_t tail = std::min<std::size_t>(output.buffer.size(), 1 + output.random_word % 3);
  const auto length = static_cast<std::ptrdiff_t>(tail * output.buffer.element_bytes);
  std::copy(source.end() - length, source.end(), bytes.end() - length);
  return bytes;
}

HostBuffer with_nan(const RightOutput& output) {
  HostBuffer bytes = output.right;
  if (holds_floats(output.buffer)) write_element(bytes, output.buffer, random_index(output), NAN);
  return bytes;
}

}  // namespace

const std::array<Spoiler, 9> spoilers{{
    {"zeros", [](const RightOutput& output) { return HostBuffer(output.right.size()); }},
    {last_answer, [](const RightOutput& output) { return output.previous; }},
    {"one changed element", [](const RightOutput& output) { return with_changed_element(output, 0); }},
    {"one changed element",
     [](const RightOutput& output) { return with_changed_element(output, random_index(output)); }},
    {"one changed element",
     [](const RightOutput& output) { return with_changed_element(output, output.buffer.size() - 1); }},
    {"a dropped tail",
     [](const RightOutput& output) { return with_tail_from(output, HostBuffer(output.right.size())); }},
    {"a dropped tail", [](const RightOutput& output) { return with_tail_from(output, output.unwritten); }},
    {"NaN", with_nan},
    {"an unwritten output", [](const RightOutput& output) { return output.unwritten; }},
}};

bool is_plainly_wrong(const HostBuffer& spoiled, const RightOutput& output) {
  if (output.exact) return spoiled != output.right;
  const double margin = 0.05 * largest_finite(output);
  for (std::size_t i = 0; i < output.buffer.size(); ++i) {
    const double right = read_element(output.right, output.buffer, i);
    const double actual = read_element(spoiled, output.buffer, i);
    if (std::isnan(right) != std::isnan(actual) || std::abs(right - actual) > margin) return true;
  }
  return false;
}

}  // namespace opjudge
