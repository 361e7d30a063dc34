// The default sort on HIP: rocThrust has Thrust's names.
#include "../sort_pair.cu"  // NOLINT(bugprone-suspicious-include)
