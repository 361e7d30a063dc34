// Ways to spoil a right output, in the device's memory.
#include "harness/referee/spoil.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <opjudge/fp8.hpp>
#include <opjudge/memory.hpp>
#include <opjudge/types.hpp>

namespace opjudge {
namespace {

using Code = Buffer::Type::Code;
using HostBuffer = std::vector<std::byte>;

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
  if (size == 1) return store(fp8(static_cast<float>(value)), size);
  if (size == 2) return store(static_cast<f16>(static_cast<float>(value)), size);
  size == 4 ? store(static_cast<float>(value), size) : store(value, sizeof value);
}

// All of a few elements; of many, 64 runs that are evenly spread and include both ends.
HostBuffer sample_of(const std::byte* start, std::size_t count, const Buffer& buffer) {
  constexpr std::size_t runs = 64;
  constexpr std::size_t run_length = 16384;
  const std::size_t width = buffer.element_bytes;
  if (count <= runs * run_length) return to_host(start, count * width);
  HostBuffer sample(runs * run_length * width);
  for (std::size_t run = 0; run < runs; ++run) {
    const std::size_t first = (count - run_length) * run / (runs - 1);
    copy_bytes(&sample[run * run_length * width], start + first * width, run_length * width);
  }
  return sample;
}

double largest_finite(const RightOutput& output) {
  const HostBuffer sample = sample_of(output.right, output.buffer.size(), output.buffer);
  double largest = 0;
  for (std::size_t i = 0; i < sample.size() / output.buffer.element_bytes; ++i) {
    const double value = read_element(sample, output.buffer, i);
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

// Among so many elements from the first.
bool is_plainly_wrong(const RightOutput& output, std::size_t first, std::size_t count) {
  const std::size_t offset = first * output.buffer.element_bytes;
  const HostBuffer right = sample_of(output.right + offset, count, output.buffer);
  const HostBuffer spoiled = sample_of(output.place + offset, count, output.buffer);
  if (output.exact) return spoiled != right;
  const double margin = 0.05 * largest_finite(output);
  for (std::size_t i = 0; i < right.size() / output.buffer.element_bytes; ++i) {
    const double due = read_element(right, output.buffer, i);
    const double actual = read_element(spoiled, output.buffer, i);
    if (std::isnan(due) != std::isnan(actual) || std::abs(due - actual) > margin) return true;
  }
  return false;
}

bool holds_floats(const Buffer& buffer) { return buffer.kind == 'f' || buffer.kind == 'c'; }

std::size_t random_index(const RightOutput& output) { return below(output.random_word, output.buffer.size()); }

HostBuffer element_at(const RightOutput& output, std::size_t index) {
  return to_host(output.right + index * output.buffer.element_bytes, output.buffer.element_bytes);
}

bool replace_element(const RightOutput& output, std::size_t index, const HostBuffer& element) {
  copy_bytes(output.place + index * element.size(), element.data(), element.size());
  return is_plainly_wrong(output, index, 1);
}

// By one bit where the answer is exact, and otherwise by a quarter of the largest element.
bool change_element(const RightOutput& output, std::size_t index) {
  HostBuffer element = element_at(output, index);
  const double value = read_element(element, output.buffer, 0);
  if (output.exact || output.buffer.kind == 'b') {
    element[0] ^= std::byte{1};
  } else if (!std::isfinite(value)) {
    std::ranges::fill(element, std::byte{0});  // a complex number with NaN in either part is NaN
  } else {
    const double largest = largest_finite(output);
    const double step = std::max(largest > 0 ? largest / 4 : 1, holds_floats(output.buffer) ? 0.0 : 1.0);
    write_element(element, output.buffer, 0, value >= step ? value - step : value + step);
  }
  return replace_element(output, index, element);
}

bool plant_nan(const RightOutput& output) {
  if (!holds_floats(output.buffer)) return false;
  HostBuffer element = element_at(output, random_index(output));
  write_element(element, output.buffer, 0, NAN);
  return replace_element(output, random_index(output), element);
}

// The last so many elements come from `source`, or with none they are zeros.
bool replace_last(const RightOutput& output, std::size_t count, const std::byte* source) {
  const std::size_t first = output.buffer.size() - count;
  const std::size_t offset = first * output.buffer.element_bytes;
  if (source == nullptr) {
    fill_with_zeros(output.place + offset, output.buffer.bytes - offset);
  } else {
    copy_bytes(output.place + offset, source + offset, output.buffer.bytes - offset);
  }
  return is_plainly_wrong(output, first, count);
}

bool replace_all_by(const RightOutput& output, const std::byte* source) {
  return replace_last(output, output.buffer.size(), source);
}

bool replace_tail_by(const RightOutput& output, const std::byte* source) {
  return replace_last(output, std::min<std::size_t>(output.buffer.size(), 1 + output.random_word % 3), source);
}

}  // namespace

const std::array<Spoiler, 9> spoilers{{
    {all_zeros, [](const RightOutput& output) { return replace_all_by(output, nullptr); }},
    {last_answer, [](const RightOutput& output) { return replace_all_by(output, output.previous); }},
    {"one changed element", [](const RightOutput& output) { return change_element(output, 0); }},
    {"one changed element", [](const RightOutput& output) { return change_element(output, random_index(output)); }},
    {"one changed element",
     [](const RightOutput& output) { return change_element(output, output.buffer.size() - 1); }},
    {"a dropped tail", [](const RightOutput& output) { return replace_tail_by(output, nullptr); }},
    {"a dropped tail", [](const RightOutput& output) { return replace_tail_by(output, output.unwritten); }},
    {"NaN", plant_nan},
    {"an unwritten output", [](const RightOutput& output) { return replace_all_by(output, output.unwritten); }},
}};

// Each copy on the device doubles what is zero.
void fill_with_zeros(std::byte* place, std::size_t bytes) {
  const HostBuffer zeros(std::min<std::size_t>(bytes, 65536));
  copy_bytes(place, zeros.data(), zeros.size());
  for (std::size_t done = zeros.size(); done < bytes; done *= 2)
    copy_bytes(place + done, place, std::min(done, bytes - done));
}

}  // namespace opjudge
