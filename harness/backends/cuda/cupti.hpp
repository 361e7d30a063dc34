// Checked calls into CUPTI, which is loaded only when it is asked for.
#pragma once

#include <cupti.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include "base/errors.hpp"

#define OPJUDGE_CUPTI_CALL(name) reinterpret_cast<decltype(&(name))>(::opjudge::cupti::symbol(#name))

namespace opjudge::cupti {

inline void* symbol(const char* name) {
  static void* const library = [] {
    void* usual = dlopen(fmt::format("libcupti.so.{}", CUDA_VERSION / 1000).c_str(), RTLD_NOW);
    return usual != nullptr ? usual : dlopen(OPJUDGE_CUPTI, RTLD_NOW);
  }();
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) throw Unavailable("the toolkit's CUPTI library was not found");
  return function;
}

inline void require(CUptiResult result) {
  if (result == CUPTI_SUCCESS) return;
  const char* text = "";
  OPJUDGE_CUPTI_CALL(cuptiGetResultString)(result, &text);
  throw Unavailable(fmt::format("CUPTI reported {}", text));
}

}  // namespace opjudge::cupti
