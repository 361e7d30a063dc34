// Captures its launches into a graph.
#include "select.cuh"

template <class K, class V>
struct TopkPairAlgorithm {
  void topk(const K* keys_in, K* keys_out, const V* values_in, V* values_out, int n, int k, bool descending) {
    Job job{keys_in, keys_out, values_in, values_out, unsigned(n), unsigned(k), descending, state};
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
    enqueue(job, stream);
    cudaStreamEndCapture(stream, &graph);
    if (instance) cudaGraphExecDestroy(instance);
    cudaGraphInstantiateWithFlags(&instance, graph, 0);
    cudaGraphDestroy(graph);
    cudaGraphLaunch(instance, stream);
  }
  cudaStream_t stream = [] { cudaStream_t made; cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking); return made; }();
  cudaGraphExec_t instance = nullptr;
  State* state = [] { State* made; cudaMalloc(&made, state_bytes(8192)); return made; }();
};
