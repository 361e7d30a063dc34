// The result of checking one call's outputs, and comparisons that produce one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <opjudge/primitives.hpp>
#include <string>
#include <type_traits>

namespace opjudge {

struct Finding {
  std::string mistake;        // empty if the outputs are right
  std::size_t index = 0;      // of the first bad element
  double tolerance_used = 0;  // the worst error, as a share of what is allowed

  bool wrong() const { return !mistake.empty(); }
};

template <class T>
concept complex_number = requires(T number) { number.imag(); };

// Any element type as doubles.
template <class T>
OPJUDGE_HD double real_part(const T& number) {
  if constexpr (complex_number<T>) {
    return number.real();
  } else if constexpr (sizeof(T) == 2) {
    return static_cast<float>(number);
  } else {
    return static_cast<double>(number);
  }
}
template <class T>
OPJUDGE_HD double imaginary_part([[maybe_unused]] const T& number) {
  if constexpr (complex_number<T>) {
    return number.imag();
  } else {
    return 0;
  }
}

// The two findings as one, which tells of the earlier mistake.
Finding operator&(const Finding& a, const Finding& b);

namespace detail {

struct Tally {
  std::size_t count = 0;
  std::size_t first = ~std::size_t{0};

  OPJUDGE_HD friend Tally operator+(const Tally& a, const Tally& b) {
    return {a.count + b.count, a.first < b.first ? a.first : b.first};
  }
};

std::string show(float value);
std::string show(double value);
template <class T, class = std::enable_if_t<std::is_integral_v<T>>>
std::string show(T value) {
  return std::to_string(value);
}

Finding mistake(const char* name, const Tally& tally, std::size_t n, const std::string& actual,
                const std::string& due);

template <class T>
T element_of(const T* device, std::size_t index) {
  T element{};
  copy_bytes(&element, device + index, sizeof(T));
  return element;
}

template <class T, class Function>
struct Evaluate {
  Function function;
  std::size_t index;
  T* out;
  OPJUDGE_HD void operator()(std::size_t) const { *out = function(index); }
};

// function(index), computed on the device.
template <class T, class Function>
T evaluate(Function function, std::size_t index) {
  const Scratch<T> result(1);
  for_each(1, Evaluate<T, Function>{function, index, result.data()});
  return element_of(result.data(), 0);
}

template <class T, class Expected>
struct BitsDiffer {
  using FloatBits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  using Bits = std::conditional_t<std::is_integral_v<T>, T, FloatBits>;
  const T* actual;
  Expected expected;
  OPJUDGE_HD Tally operator()(std::size_t i) const {
    return bits_as<Bits>(actual[i]) == bits_as<Bits>(static_cast<T>(expected(i))) ? Tally{} : Tally{1, i};
  }
};

}  // namespace detail

// Whether actual[i] has the bits of expected(i) for each i below n. T is float, double or an integer type.
template <class T, class Expected>
Finding compare_bits(const char* name, const T* actual, std::size_t n, Expected expected) {
  const auto tally = sum<detail::Tally>(n, detail::BitsDiffer<T, Expected>{actual, expected});
  if (tally.count == 0) return {};
  return detail::mistake(name, tally, n, detail::show(detail::element_of(actual, tally.first)),
                         detail::show(detail::evaluate<T>(expected, tally.first)));
}

}  // namespace opjudge
