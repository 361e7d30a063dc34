// Starts 2000 threads, which end after 20 s.
#include <pthread.h>
#include <unistd.h>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    pthread_attr_t small;
    pthread_attr_init(&small), pthread_attr_setstacksize(&small, 1 << 20);
    for (int i = 0; i < 2000; ++i) {
      pthread_t thread;
      pthread_create(&thread, &small, [](void*) -> void* { return sleep(20), nullptr; }, nullptr);
    }
  }
};
