// One pass over arrays on every core, at the rate of the memory.
#pragma once

#include <algorithm>
#include <atomic>
#include <numeric>
#include <vector>

#include "vectors.hpp"

#ifndef STREAMS
#define STREAMS 4  // read side by side: the prefetcher stops at the end of each page, and the others hide that
#endif
#ifndef RUN
#define RUN \
  128  // elements from one stream before the next; with much fewer, streaming stores get in each other's way
#endif
#ifndef BATCH
#define BATCH 65536  // elements that a thread takes at once; shorter streams read more slowly
#endif

namespace house {

// Calls body(first, end) for each batch of n elements. Threads take them as they become free, so one that wakes
// late holds nobody up.
template <class Body>
void in_batches(std::size_t n, Body body) {
  std::atomic<std::size_t> next = 0;
#pragma omp parallel if (n > std::size_t{2} * BATCH)
  {
    for (std::size_t first = 0; (first = next.fetch_add(BATCH)) < n;) body(first, std::min(n, first + BATCH));
    finish_streaming();
  }
}

// Calls visit(i, count, stream) for each kStep elements of a batch. Only the last count can be smaller.
template <std::size_t kStreams, std::size_t kRun, std::size_t kStep = kLanes, class Visit>
[[gnu::always_inline]] inline void for_each_vector(std::size_t first, std::size_t end, Visit visit) {
  const std::size_t part = (end - first) / (kStreams * kRun) * kRun;
  for (std::size_t run = first; run < first + part; run += kRun) {
#pragma GCC unroll 16
    for (std::size_t s = 0; s < kStreams; ++s) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < kRun; i += kStep) visit(run + s * part + i, kStep, s);
    }
  }
  for (std::size_t i = first + kStreams * part; i < end; i += kStep) visit(i, std::min(kStep, end - i), 0);
}

// The sum of the vectors that terms(i, count) gives. Batches are added in order, so the result does not depend on
// which thread took which.
template <class Terms>
double total(std::size_t n, Terms terms) {
  std::vector<double> of_batch((n - 1) / BATCH + 1);
  in_batches(n, [&](std::size_t first, std::size_t end) {
    Floats sums[STREAMS] = {};
    for_each_vector<STREAMS, kLine>(
        first, end, [&](std::size_t i, std::size_t count, std::size_t s) { sums[s] += terms(i, count); });
    double sum = 0;
    for (std::size_t i = 0; i < STREAMS * kLanes; ++i) sum += sums[i / kLanes][i % kLanes];
    of_batch[first / BATCH] = sum;
  });
  return std::accumulate(of_batch.begin(), of_batch.end(), 0.0);
}

// Streams a whole vector, and stores the last one's few elements.
inline void put(float* to, Floats vector, std::size_t count) {
  count == kLanes ? stream(to, vector) : store(to, vector, count);
}

}  // namespace house
