// The default top-k on HIP: rocThrust has Thrust's names.
#include "../topk_pair.cu"  // NOLINT(bugprone-suspicious-include)
