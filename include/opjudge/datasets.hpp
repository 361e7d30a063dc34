// Input generators that operators share. The same Random gives the same bits on every back end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <opjudge/task.hpp>

namespace opjudge {

void fill_words(std::uint32_t* out, std::size_t n, Random random);
void fill_uniform(float* out, std::size_t n, float bound, Random random);  // within ±bound

void fill_normal(float* out, std::size_t n, Random random);
void fill_own_data(float* out, std::size_t n, OwnData data, Random random);  // drawn with replacement

// Buffer number `buffer` of a trial, for elementwise arithmetic: uniform (within ±bound), normal, integers, special
// (zeros, subnormals, infinities, NaN and numbers of any size), or the organizer's own data.
void fill_numbers(const Trial& trial, int buffer, std::size_t n, float bound);

// The same for the arguments of sine and cosine, with these besides: wide, huge and near_half_pi.
void fill_angles(const Trial& trial, int buffer, std::size_t n);

// The same for terms of a sum, or with buffer 1 for the factors that they are multiplied by. Here `integers` keeps
// every partial sum exact in a float, and `special` has one result in any order of summation.
void fill_terms(const Trial& trial, int buffer, std::size_t n, float bound);

// Which keys a selection will pick, so that a dataset can hide them where they are easily lost.
struct Winners {
  std::size_t count;
  bool largest;
};

// Keys of the trial's dataset: uniform, normal, sorted, reversed, equal, few_distinct, clustered, strided,
// shared_prefix, special, nan, or the organizer's own data.
void fill_keys(float* out, std::size_t n, const Trial& trial, Winners winners);

}  // namespace opjudge
