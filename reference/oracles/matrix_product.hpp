// The plain triple loop, in more precision than any variant has.
#pragma once

#include <opjudge/finding.hpp>

#include "reference/oracles/arithmetic.hpp"

namespace opjudge::oracles {

// b is k by n, or if `transposed` n by k. `narrow` makes an element of c from a real and an imaginary part.
template <class T, class Out, class Narrow>
void matrix_product(const T* a, const T* b, Out* c, std::size_t m, std::size_t n, std::size_t k, bool transposed,
                    Narrow narrow) {
  for (std::size_t row = 0; row < m; ++row) {
    for (std::size_t column = 0; column < n; ++column) {
      Wide real = 0;
      Wide imaginary = 0;
      for (std::size_t i = 0; i < k; ++i) {
        const T& x = a[row * k + i];
        const T& y = b[transposed ? column * k + i : i * n + column];
        real += Wide{real_part(x)} * real_part(y);
        if constexpr (complex_number<T>) {
          real -= Wide{imaginary_part(x)} * imaginary_part(y);
          imaginary += Wide{real_part(x)} * imaginary_part(y) + Wide{imaginary_part(x)} * real_part(y);
        }
      }
      c[row * n + column] = narrow(static_cast<double>(real), static_cast<double>(imaginary));
    }
  }
}

}  // namespace opjudge::oracles
