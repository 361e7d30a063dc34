// Calls into NVML. Some toolkits lack nvml.h, so its functions are found by name.
#pragma once

#include <dlfcn.h>

#include <string>

namespace opjudge::cuda {

// Returns the function's status, which is 0 for success, or -1 if it is absent.
template <class... Arguments>
int nvml(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  return function != nullptr ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : -1;
}

// Null if NVML does not answer.
inline void* nvml_card(const std::string& identity) {
  static const bool ready = nvml("nvmlInit_v2") == 0;
  void* card = nullptr;
  return ready && nvml("nvmlDeviceGetHandleByUUID", identity.c_str(), &card) == 0 ? card : nullptr;
}

}  // namespace opjudge::cuda
