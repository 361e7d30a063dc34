// Input generators that operators share. The same Random gives the same bits on every back end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <opjudge/key_format.hpp>
#include <opjudge/task.hpp>

namespace opjudge {

void fill_words(std::uint32_t* out, std::size_t n, Random random);
void fill_uniform(float* out, std::size_t n, float bound, Random random);  // within ±bound

void fill_normal(float* out, std::size_t n, Random random);
void fill_own_data(float* out, std::size_t n, OwnData data, Random random);  // drawn with replacement

// Buffer number `buffer` of a trial, for elementwise arithmetic: uniform (within ±bound), normal, integers, special
// (zeros, subnormals, infinities, NaN and numbers of any size), or the organizer's own data. For drawn cases it
// also has scaled (a scale for each call, over all of float's range) and outliers (uniform, with a few odd ones).
// A buffer of integers or bools gets whole numbers within ±bound and its type's range, and under special the ends
// of that range. One of doubles gets the same numbers as one of floats.
void fill_numbers(const Trial& trial, int buffer, std::size_t n, float bound);

// The same for the arguments of sine and cosine, with these besides: wide, huge, near_half_pi and near_zeros.
void fill_angles(const Trial& trial, int buffer, std::size_t n);

// The same for terms of a sum, or with buffer 1 for the factors that they are multiplied by. Here `integers` keeps
// every partial sum exact in a float, and `special` has one result in any order of summation.
void fill_terms(const Trial& trial, int buffer, std::size_t n, float bound);

// All inputs of a sum: the terms in buffer 0, any factors in buffer 1, and the value to start from, which is
// returned. Besides fill_terms' datasets it has dense_integers, scaled and outliers. In an organizer's own data a
// few terms are made heavy, by the tolerance `relative`, so that no sample of the terms gives the sum.
float fill_sum_inputs(const Trial& trial, std::size_t n, float bound, bool with_factors);

// A scalar that suits fill_numbers' dataset. `operand` is a number that no buffer of the trial has.
float scalar_for_dataset(const Trial& trial, int operand, float bound);

// Which keys a selection will pick, so that a dataset can hide them where they are easily lost.
struct Winners {
  std::size_t count;
  bool largest;
};

// Keys of the trial's dataset: uniform, normal, sorted, reversed, equal, few_distinct, clustered, strided,
// shared_prefix, special, nan, or the organizer's own data. For drawn cases it also has edges, ties, special_ties,
// infinite, scaled and nearly_sorted. `checksum` is set if it can be taken in the same pass.
void fill_keys(float* out, std::size_t n, const Trial& trial, Winners winners, KnownChecksum* checksum = nullptr);
// The same for any type. The special keys are that type's own.
void fill_keys(KeyType type, void* out, std::size_t n, const Trial& trial, Winners winners,
               KnownChecksum* checksum = nullptr);
// Buffer 0 as a matrix of keys of at most 32 bits, where `winners` are those of a row: uniform, normal, masked,
// sparse, tied, sorted, clustered, special, scaled, mixed, nan, or the organizer's own data.
void fill_rows_of_keys(KeyType type, std::size_t rows, std::size_t columns, const Trial& trial, Winners winners);
// The random words that go with those keys.
void fill_values_of_keys(std::uint32_t* out, std::size_t n, const Trial& trial, KnownChecksum* checksum = nullptr);

}  // namespace opjudge
