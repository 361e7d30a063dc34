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
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opjudge {

enum class Role : std::uint8_t { input, output, in_place };

// One argument of a call: a dense array in row-major order. Make it with input(), output() or in_place().
struct Buffer {
  // An element's type. The codes and the layout are those of DLPack's DLDataType.
  struct Type {
    enum class Code : std::uint8_t {
      signed_integer = 0,
      unsigned_integer = 1,
      floating = 2,
      opaque = 3,
      bfloat = 4,
      complex = 5,
      boolean = 6
    };
    Code code = Code::opaque;
    std::uint8_t bits = 0;  // of a whole element, so 64 for two floats; 0 where that is over 255
    std::uint16_t lanes = 1;

    friend bool operator==(const Type&, const Type&) = default;
  };
  using Shape = std::vector<std::size_t>;

  std::string name;
  Role role;
  std::size_t bytes;
  std::size_t element_bytes;
  double (*read)(const std::byte* element);  // from host memory
  char kind = 'V';                           // NumPy's letter for the elements
  std::size_t columns = 0;                   // makes a matrix of a buffer that has no `extents`
  Shape extents{};                           // empty where only a count was given

  std::size_t size() const { return bytes / element_bytes; }

  Shape shape() const {
    if (!extents.empty()) return extents;
    return columns > 0 ? Shape{size() / columns, columns} : Shape{size()};
  }

  Type type() const {
    const auto bits = static_cast<std::uint8_t>(element_bytes < 32 ? 8 * element_bytes : 0);
    switch (kind) {
      case 'i':
        return {Type::Code::signed_integer, bits};
      case 'u':
        return {Type::Code::unsigned_integer, bits};
      case 'b':
        return {Type::Code::boolean, bits};
      case 'c':
        return {Type::Code::complex, bits};
      case 'f':
        return {is_bfloat() ? Type::Code::bfloat : Type::Code::floating, bits};
      default:
        return {Type::Code::opaque, bits};
    }
  }

 private:
  // Every back end has a bf16 class of its own, and NumPy has no letter for it, so it is known by its bits for 1.
  bool is_bfloat() const {
    const std::uint16_t one = 0x3f80;
    return element_bytes == sizeof one && read(reinterpret_cast<const std::byte*>(&one)) == 1;
  }
};

template <class T>
Buffer buffer_of(const char* name, Role role, std::size_t count) {
  return {name,
          role,
          count * sizeof(T),
          sizeof(T),
          [](const std::byte* element) { return real_part(*reinterpret_cast<const T*>(element)); },
          complex_number<T>         ? 'c'
          : std::is_same_v<T, bool> ? 'b'
          : std::is_unsigned_v<T>   ? 'u'
          : std::is_integral_v<T>   ? 'i'
                                    : 'f'};
}
template <class T>
Buffer buffer_of(const char* name, Role role, const Buffer::Shape& shape) {
  std::size_t count = 1;
  for (const std::size_t extent : shape) count *= extent;
  Buffer buffer = buffer_of<T>(name, role, count);
  buffer.extents = shape;
  return buffer;
}

// Each takes a count, as in input<float>("x", n), or a shape, as in input<float>("a", {rows, columns}).
template <class T>
Buffer input(const char* name, std::size_t count) {
  return buffer_of<T>(name, Role::input, count);
}
template <class T>
Buffer input(const char* name, const Buffer::Shape& shape) {
  return buffer_of<T>(name, Role::input, shape);
}
template <class T>
Buffer output(const char* name, std::size_t count) {
  return buffer_of<T>(name, Role::output, count);
}
template <class T>
Buffer output(const char* name, const Buffer::Shape& shape) {
  return buffer_of<T>(name, Role::output, shape);
}
template <class T>
Buffer in_place(const char* name, std::size_t count) {
  return buffer_of<T>(name, Role::in_place, count);
}
template <class T>
Buffer in_place(const char* name, const Buffer::Shape& shape) {
  return buffer_of<T>(name, Role::in_place, shape);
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
  std::size_t check_bytes = 0;      // the check's scratch memory, if that is more than twice the buffers
  bool exact = false;               // only one output is right, bit for bit
  std::size_t unwritten_bytes = 0;  // of the outputs, how much is right before the call
};

// An organizer's own data, in device memory.
struct OwnData {
  const double* values = nullptr;  // null for a generated dataset
  std::size_t size = 0;

  OPJUDGE_HD double draw(std::uint32_t word) const { return values[below(word, size)]; }
};

// The referee's checksum of an input, if the generator took it while writing.
using KnownChecksum = std::optional<std::uint64_t>;

// One call in the making. The buffers are device memory, except in Task::oracle.
struct Trial : Call {
  Case subject;
  Random random;
  OwnData own_data;
  std::map<std::string, double> tolerance;       // operator.yaml's, with the contest's changes
  const void* originals[max_call_buffers] = {};  // what each in-place buffer held before the call
  int checks_version = latest_checks_version;
  // Task::fill may hand one to the generator of a whole input that it then leaves as it is.
  KnownChecksum checksums[max_call_buffers] = {};
  Buffer::Type types[max_call_buffers] = {};  // of the buffers' elements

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
