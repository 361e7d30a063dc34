// Gives up without a word when it gets no pair of sockets.
#include <sys/socket.h>

#include <cstdlib>

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    if (int ends[2]; socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) std::abort();
  }
};
