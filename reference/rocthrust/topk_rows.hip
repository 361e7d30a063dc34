// The default top-k by rows on HIP: rocThrust has Thrust's names.
#include "../topk_rows.cu"  // NOLINT(bugprone-suspicious-include)
