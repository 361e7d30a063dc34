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
  double (*read)(const std::byte* element);  // from host memory
  char kind = 'V';                           // NumPy's letter for the elements
  std::size_t columns = 0;                   // of a row-major matrix, which only a dump shows
};

template <class T>
Buffer buffer_of(const char* name, Role role, std::size_t count) {
  return {name,
          role,
          count * sizeof(T),
          sizeof(T),
          [](const std::byte* element) { return real_part(*reinterpret_cast<const T*>(element)); },
          complex_number<T>       ? 'c'
          : std::is_unsigned_v<T> ? 'u'
          : std::is_integral_v<T> ? 'i'
                                  : 'f'};
}
template <class T>
Buffer input(const char* name, std::size_t count) {
  return buffer_of<T>(name, Role::input, count);
}
template <class T>
Buffer output(const char* name, std::size_t count) {
  return buffer_of<T>(name, Role::output, count);
}
template <class T>
Buffer in_place(const char* name, std::size_t count) {
  return buffer_of<T>(name, Role::in_place, count);
}

inline Buffer in_rows_of(std::size_t columns, Buffer buffer) {
  buffer.columns = columns;
  return buffer;
}

// The narrowest type in which an operator may do its arithmetic.
enum class Arithmetic : std::uint8_t { f16, f32, f64 };

struct Plan {
  std::vector<Buffer> buffers;   // the same names and roles for every case of a variant
  std::size_t work = 0;          // elements or operations; throughput is 1e-9 of this a second
  std::size_t unread_bytes = 0;  // of the inputs, how much a right answer need not read
  std::size_t operations = 0;    // that no answer can avoid; with the buffers' bytes, they make the floor
  Arithmetic arithmetic = Arithmetic::f32;
  std::size_t check_bytes = 0;  // the check's scratch memory, if that is more than twice the buffers
  bool exact = false;           // only one output is right, bit for bit
};

// An organizer's own data, in device memory.
struct OwnData {
  const double* values = nullptr;  // null for a generated dataset
  std::size_t size = 0;

  OPJUDGE_HD double draw(std::uint32_t word) const { return values[below(word, size)]; }
};

// One call in the making. The buffers are device memory, except in Task::oracle.
struct Trial : Call {
  Case subject;
  Random random;
  OwnData own_data;
  std::map<std::string, double> tolerance;    // operator.yaml's, with the contest's changes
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
