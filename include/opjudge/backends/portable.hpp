// Marks code that runs on both the host and the device.
#pragma once

#ifdef __CUDACC__
#define OPJUDGE_HD __host__ __device__
#else
#define OPJUDGE_HD
#endif
