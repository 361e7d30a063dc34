// What GEMM's element types differ in.
#pragma once

#include <cfloat>
#include <opjudge/fp8.hpp>
#include <opjudge/task.hpp>
#include <opjudge/types.hpp>

namespace opjudge::gemm {

// A matrix of T is generated and widened as one of its real parts, two to a complex element.
template <class T>
struct PartOf {
  using type = T;
};
template <complex_number T>
struct PartOf<T> {
  using type = typename T::value_type;
};
template <class T>
using Part = typename PartOf<T>::type;

template <class T>
inline constexpr bool is_fp8 = std::is_same_v<T, fp8>;

// The type of c, where a and b are of T.
template <class T>
using Output = std::conditional_t<is_fp8<T>, bf16, T>;

template <class Real>
OPJUDGE_HD Real narrow(double value) {
  if constexpr (sizeof(Real) <= 2) {
    return static_cast<Real>(static_cast<float>(value));
  } else {
    return static_cast<Real>(value);
  }
}

struct Precision {
  Arithmetic arithmetic;
  double sum_roundoff;     // u: of the type that sums are kept in
  double output_roundoff;  // of c's type, as are the two below
  double smallest;         // subnormal
  double largest;
};

template <class Real>
constexpr Precision precision_of() {
  if (std::is_same_v<Real, f16>) return {Arithmetic::f16, 0x1p-24, 0x1p-11, 0x1p-24, 65504};
  if (std::is_same_v<Output<Real>, bf16>) return {Arithmetic::f16, 0x1p-24, 0x1p-8, 0x1p-133, 0x1.fep127};
  if (std::is_same_v<Real, float>) return {Arithmetic::f32, 0x1p-24, 0x1p-24, 0x1p-149, FLT_MAX};
  return {Arithmetic::f64, 0x1p-53, 0x1p-53, 0x1p-1074, DBL_MAX};
}

}  // namespace opjudge::gemm
