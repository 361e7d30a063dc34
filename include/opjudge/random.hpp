// Philox4x32-10, a counter-based generator: any element's randomness can be computed alone, on any back end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <opjudge/primitives.hpp>

namespace opjudge {

struct alignas(16) Words {
  std::uint32_t x, y, z, w;
};

struct Random {
  std::uint64_t key = 0;
  std::uint64_t stream = 0;  // the counter's upper half

  // A generator independent of this one and of its other forks.
  OPJUDGE_HD Random fork(std::uint32_t number) const {
    const Words r = block(~std::uint64_t{number});
    return {std::uint64_t{r.x} << 32U | r.y, std::uint64_t{r.z} << 32U | r.w};
  }

  OPJUDGE_HD Words block(std::uint64_t counter) const {
    Words c{low(counter), high(counter), low(stream), high(stream)};
    std::uint32_t k0 = low(key);
    std::uint32_t k1 = high(key);
    for (int round = 0; round < 10; ++round, k0 += 0x9e3779b9U, k1 += 0xbb67ae85U) {
      const std::uint64_t p0 = std::uint64_t{0xd2511f53U} * c.x;
      const std::uint64_t p1 = std::uint64_t{0xcd9e8d57U} * c.z;
      c = {high(p1) ^ c.y ^ k0, low(p1), high(p0) ^ c.w ^ k1, low(p0)};
    }
    return c;
  }

  OPJUDGE_HD static std::uint32_t low(std::uint64_t x) { return static_cast<std::uint32_t>(x); }
  OPJUDGE_HD static std::uint32_t high(std::uint64_t x) { return static_cast<std::uint32_t>(x >> 32U); }
};

// A random word as a number in [-1, 1], and as an integer in [0, bound) for a bound of at most 2^32.
OPJUDGE_HD inline float signed_unit(std::uint32_t word) {
  return static_cast<float>(static_cast<std::int32_t>(word)) * 0x1p-31F;
}
OPJUDGE_HD inline std::uint32_t below(std::uint32_t word, std::uint64_t bound) {
  return Random::high(word * bound);
}

namespace detail {

template <class T, class Make>
struct FourAtATime {
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) Four {
    T a, b, c, d;
  };
  T* out;
  Random random;
  Make make;

  OPJUDGE_HD void operator()(std::size_t group) const {
    const Words r = random.block(group);
    const std::size_t i = 4 * group;
    reinterpret_cast<Four*>(out)[group] = {make(i, r.x), make(i + 1, r.y), make(i + 2, r.z), make(i + 3, r.w)};
  }
};

template <class T, class Make>
struct Remainder {
  T* out;
  std::size_t first;
  Words words;
  Make make;

  OPJUDGE_HD void operator()(std::size_t j) const {
    out[first + j] = make(first + j, j == 0 ? words.x : j == 1 ? words.y : words.z);
  }
};

}  // namespace detail

// out[i] = make(i, a random word of its own). `out` must be aligned to 16 bytes, as buffers and Scratch are.
template <class T, class Make>
void generate(T* out, std::size_t n, Random random, Make make) {
  if (n >= 4) for_each(n / 4, detail::FourAtATime<T, Make>{out, random, make});
  if (n % 4 != 0) for_each(n % 4, detail::Remainder<T, Make>{out, n - n % 4, random.block(n / 4), make});
}

}  // namespace opjudge
