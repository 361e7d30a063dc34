// Waits for a lock that it holds, for 20 s.
#include <mutex>
#include <thread>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    std::timed_mutex mutex;
    mutex.lock();
    std::thread([&] { (void)mutex.try_lock_for(std::chrono::seconds(20)); }).join();
  }
};
