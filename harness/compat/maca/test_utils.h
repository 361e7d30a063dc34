// The helpers that the MACA contest's files use for their own tests and benchmarks.
#pragma once

#include <maca_fp16.h>
#include <mc_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <numeric>
#include <random>
#include <type_traits>
#include <vector>

#include "performance_utils.h"
#include "yaml_reporter.h"

#ifdef RUN_FULL_TEST
inline constexpr int TEST_SIZES[] = {1000000, 134217728, 536870912, 1073741824};
#else
inline constexpr int TEST_SIZES[] = {1000000, 134217728};
#endif
inline constexpr int NUM_TEST_SIZES = sizeof TEST_SIZES / sizeof TEST_SIZES[0];
inline constexpr int WARMUP_ITERATIONS = 5;
inline constexpr int BENCHMARK_ITERATIONS = 10;

#define MACA_CHECK(...)                                                                                \
  do {                                                                                                 \
    if (const mcError_t maca_check_result = (__VA_ARGS__); maca_check_result != mcSuccess) {           \
      std::cerr << __FILE__ << ":" << __LINE__ << ": " << mcGetErrorString(maca_check_result) << "\n"; \
      std::exit(1);                                                                                    \
    }                                                                                                  \
  } while (false)

class TestDataGenerator {
 public:
  TestDataGenerator(std::uint32_t seed = 42) : engine_(seed) {}

  std::vector<float> generateRandomFloats(int size, float min = -1000, float max = 1000) {
    return uniform<float>(size, min, max);
  }
  std::vector<half> generateRandomHalfs(int size, float min = -100, float max = 100) {
    return uniform<half>(size, min, max);
  }
  std::vector<std::uint32_t> generateRandomUint32(int size) { return counting<std::uint32_t>(size); }
  std::vector<std::int64_t> generateRandomInt64(int size) { return counting<std::int64_t>(size); }
  std::vector<float> generateSpecialFloats(int size) { return special<float>(size); }
  std::vector<half> generateSpecialHalfs(int size) { return special<half>(size); }

 private:
  template <class T>
  std::vector<T> uniform(int size, float min, float max) {
    std::uniform_real_distribution<float> range(min, max);
    std::vector<T> data(static_cast<std::size_t>(size));
    for (T& element : data) element = static_cast<T>(range(engine_));
    return data;
  }

  template <class T>
  static std::vector<T> counting(int size) {
    std::vector<T> data(static_cast<std::size_t>(size));
    std::iota(data.begin(), data.end(), T{0});
    return data;
  }

  template <class T>
  std::vector<T> special(int size) {
    using Limits = std::numeric_limits<float>;
    std::vector<T> data = uniform<T>(size, -10, 10);
    if (const std::size_t quarter = data.size() / 4; quarter > 0) {
      data[quarter] = static_cast<T>(Limits::quiet_NaN());
      data[2 * quarter] = static_cast<T>(Limits::infinity());
      data[3 * quarter] = static_cast<T>(-Limits::infinity());
    }
    return data;
  }

  std::mt19937 engine_;
};

class PerformanceMeter {
 public:
  PerformanceMeter() {
    MACA_CHECK(mcEventCreate(&start_));
    MACA_CHECK(mcEventCreate(&stop_));
  }
  PerformanceMeter(const PerformanceMeter&) = delete;
  PerformanceMeter& operator=(const PerformanceMeter&) = delete;
  ~PerformanceMeter() {
    mcEventDestroy(start_);
    mcEventDestroy(stop_);
  }

  void startTiming() { MACA_CHECK(mcEventRecord(start_)); }

  // In milliseconds.
  float stopTiming() {
    float ms = 0;
    MACA_CHECK(mcEventRecord(stop_));
    MACA_CHECK(mcEventSynchronize(stop_));
    MACA_CHECK(mcEventElapsedTime(&ms, start_, stop_));
    return ms;
  }

 private:
  mcEvent_t start_ = nullptr;
  mcEvent_t stop_ = nullptr;
};

template <class T>
bool compareArrays(const std::vector<T>& a, const std::vector<T>& b, double tolerance = 1e-6) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [&](const T& left, const T& right) {
    if constexpr (std::is_integral_v<T>) {
      return left == right;
    } else {
      using Wide = std::conditional_t<std::is_same_v<T, double>, double, float>;
      const double x = static_cast<Wide>(left);
      const double y = static_cast<Wide>(right);
      return x == y || std::abs(x - y) <= tolerance || (std::isnan(x) && std::isnan(y));
    }
  });
}

template <class K, class V>
void cpuTopkPair(const std::vector<K>& keys_in, const std::vector<V>& values_in, std::vector<K>& keys_out,
                 std::vector<V>& values_out, int k, bool descending) {
  std::vector<std::pair<K, V>> pairs(keys_in.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {keys_in[i], values_in[i]};
  std::stable_sort(pairs.begin(), pairs.end(), [&](const auto& a, const auto& b) {
    return descending ? b.first < a.first : a.first < b.first;
  });
  keys_out.resize(std::min(static_cast<std::size_t>(k), pairs.size()));
  values_out.resize(keys_out.size());
  for (std::size_t i = 0; i < keys_out.size(); ++i) std::tie(keys_out[i], values_out[i]) = pairs[i];
}

template <class K, class V>
void cpuSortPair(std::vector<K>& keys, std::vector<V>& values, bool descending) {
  cpuTopkPair(keys, values, keys, values, static_cast<int>(keys.size()), descending);
}

template <class T>
double cpuReduceSum(const std::vector<T>& data, double init) {
  for (const T& element : data) {
    if (const auto term = static_cast<double>(element); !std::isnan(term)) init += term;
  }
  return init;
}
