// An operator's plug-in for the referee: what buffers a case needs, how to fill them, and what is right.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <opjudge/call.hpp>
#include <opjudge/case.hpp>
#include <opjudge/finding.hpp>
#include <opjudge/random.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace opjudge {

enum class Role : std::uint8_t { input, output, in_place };

struct Buffer {
  std::string name;
  Role role;
  std::size_t bytes;
  std::size_t element_bytes;
};

template <class T>
Buffer input(const char* name, std::size_t count) {
  return {name, Role::input, count * sizeof(T), sizeof(T)};
}
template <class T>
Buffer output(const char* name, std::size_t count) {
  return {name, Role::output, count * sizeof(T), sizeof(T)};
}
template <class T>
Buffer in_place(const char* name, std::size_t count) {
  return {name, Role::in_place, count * sizeof(T), sizeof(T)};
}

struct Plan {
  std::vector<Buffer> buffers;   // the same names and roles for every case of a variant
  std::size_t work = 0;          // elements or operations; throughput is 1e-9 of this a second
  std::size_t unread_bytes = 0;  // of the inputs, how much a right answer need not read
  bool exact = false;            // only one output is right, bit for bit
};

// One call in the making. The buffers are device memory, except in Task::oracle.
struct Trial : Call {
  Case subject;
  Random random;
  const void* originals[max_arguments] = {};  // what each in-place buffer held before the call

  template <class T>
  const T* original(int index) const {
    return static_cast<const T*>(originals[index]);
  }
  std::size_t size(std::string_view name) const { return subject.size(name); }
};

class Task {
 public:
  virtual ~Task() = default;

  virtual Plan plan(const Case& subject) const = 0;
  // Fills the inputs and sets the scalars, from trial.random alone.
  virtual void fill(Trial& trial) const = 0;
  virtual Finding check(const Trial& trial) const = 0;
  // Writes the right outputs by plain sequential code, to host memory. It checks the check, on small cases.
  virtual void oracle(const Trial& trial) const = 0;
};

}  // namespace opjudge

// Every plug-in defines this. `variant` is one of those in its operator.yaml.
std::unique_ptr<opjudge::Task> opjudge_make_task(std::string_view variant) __asm__("opjudge_make_task")
    __attribute__((visibility("default")));
