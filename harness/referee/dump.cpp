// Saves one call as .npy files.
#include "harness/referee/dump.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/files.hpp"
#include "harness/referee/plugin.hpp"

namespace opjudge {
namespace {

// NumPy has no bf16 or fp8, so all floats of 16 bits or fewer are widened.
void save_npy(const fs::path& file, const Buffer& buffer, const std::vector<std::byte>& bytes) {
  const std::size_t count = buffer.size();
  const bool widened = buffer.kind == 'f' && buffer.element_bytes <= 2;
  const Buffer::Shape extents = buffer.shape();
  const std::string shape = fmt::format("{}{}", fmt::join(extents, ", "), extents.size() == 1 ? "," : "");
  const std::string facts = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                        buffer.kind, widened ? 4 : buffer.element_bytes, shape);
  const std::size_t length = (facts.size() + 10) / 64 * 64 + 54;  // so that the elements begin at a multiple of 64
  std::string text = std::string("\x93NUMPY\1\0", 8) + static_cast<char>(length % 256) +
                     static_cast<char>(length / 256) + fmt::format("{:{}}\n", facts, length - 1);
  for (std::size_t i = 0; widened && i < count; ++i) {
    const auto value = static_cast<float>(buffer.read(&bytes[buffer.element_bytes * i]));
    text.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  if (!widened) text.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  write_atomically(file, text);
}

}  // namespace

void dump_call(const Job& job, const Task& task, const Plan& plan, const Trial& trial, bool answered) {
  // The oracle is the more exact, but takes too long over a large case.
  LoadedObject* reference = load_reference(job.reference_object, job.variant);
  const HostBuffers expected = reference == nullptr || plan.work <= 100'000'000
                                   ? oracle_outputs(task, plan, trial)
                                   : reference_outputs(*reference, plan, trial);
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    const Buffer& buffer = plan.buffers[i];
    const auto file = [&](const char* part) {
      return fs::path(job.dump) / fmt::format("{}.{}.npy", path_component(buffer.name), part);
    };
    const auto fetch = [&](const void* memory) {
      return to_host(static_cast<const std::byte*>(memory), buffer.bytes);
    };
    if (buffer.role != Role::output)
      save_npy(file("input"), buffer, fetch(buffer.role == Role::input ? trial.buffers[i] : trial.originals[i]));
    if (buffer.role == Role::input) continue;
    save_npy(file("expected"), buffer, expected[i]);
    answered ? save_npy(file("actual"), buffer, fetch(trial.buffers[i]))
             : static_cast<void>(fs::remove(file("actual")));
  }
}

}  // namespace opjudge
