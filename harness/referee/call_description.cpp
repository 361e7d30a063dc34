// Tells a Python runner the types and shapes of a call's buffers.
#include "harness/referee/call_description.hpp"

#include <fmt/format.h>

#include <array>

#include "base/text.hpp"

namespace opjudge {
namespace {

// An organizer's own class of one byte is `floating` too, so e4m3 is known by its bits for 448.
bool holds_e4m3(const Buffer& buffer) {
  const std::byte largest{0x7e};
  return buffer.element_bytes == 1 && buffer.read(&largest) == 448;
}

// PyTorch's name. Few of its functions take unsigned integers wider than a byte, so those are passed as signed.
// Empty for a type that it lacks.
std::string torch_type(const Buffer& buffer) {
  using Code = Buffer::Type::Code;
  const Buffer::Type type = buffer.type();
  switch (type.code) {
    case Code::unsigned_integer:
    case Code::signed_integer:
      return fmt::format("{}int{}", type.code == Code::unsigned_integer && type.bits == 8 ? "u" : "", type.bits);
    case Code::floating:
      if (holds_e4m3(buffer)) return "float8_e4m3fn";
      return type.bits >= 16 && type.bits <= 64 ? fmt::format("float{}", type.bits) : "";
    case Code::bfloat:
      return "bfloat16";
    case Code::complex:
      return fmt::format("complex{}", type.bits);
    case Code::boolean:
      return "bool";
    default:
      return "";
  }
}

std::string plain_name(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

// An element of a type that PyTorch lacks is a last dimension of bytes.
std::string describe_buffers(const std::vector<Buffer>& buffers) {
  Strings items;
  for (const Buffer& buffer : buffers) {
    const std::string type = torch_type(buffer);
    Buffer::Shape shape = buffer.shape();
    if (type.empty()) shape.push_back(buffer.element_bytes);
    items.push_back(fmt::format(R"({{"name":"{}","dtype":"{}","shape":[{}],"is_input":{}}})",
                                plain_name(buffer.name), type.empty() ? "uint8" : type, fmt::join(shape, ","),
                                buffer.role != Role::output));
  }
  return fmt::format(R"("buffers":[{}])", join(items, ","));
}

}  // namespace

std::string describe_call(const std::vector<Buffer>& buffers) { return "{" + describe_buffers(buffers) + "}"; }

// The sizes descend, since one may be bounded by an earlier one.
std::string describe_sample_call(const Task& task, Case subject) {
  constexpr std::array<std::int64_t, max_arguments> primes{47, 43, 41, 37, 31, 29, 23, 19};
  Strings items;
  for (Parameter& parameter : subject.parameters) {
    if (parameter.word.empty()) parameter.value = 128 * primes.at(items.size());
    items.push_back(fmt::format(R"({{"name":"{}","value":{},"is_size":{}}})", parameter.name, parameter.value,
                                parameter.word.empty()));
  }
  return fmt::format(R"({{{},"parameters":[{}]}})", describe_buffers(task.plan(subject).buffers), join(items, ","));
}

}  // namespace opjudge
