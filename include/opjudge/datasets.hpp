// Input generators that operators share. The same Random gives the same bits on every back end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <opjudge/task.hpp>

namespace opjudge {

void fill_words(std::uint32_t* out, std::size_t n, Random random);
void fill_uniform(float* out, std::size_t n, float bound, Random random);  // within ±bound

// Which keys a selection will pick, so that a dataset can hide them where they are easily lost.
struct Winners {
  std::size_t count;
  bool largest;
};

// Keys of the trial's dataset: uniform, normal, sorted, reversed, equal, few_distinct, clustered, strided,
// shared_prefix, special or nan.
void fill_keys(float* out, std::size_t n, const Trial& trial, Winners winners);

}  // namespace opjudge
