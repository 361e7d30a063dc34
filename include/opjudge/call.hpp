// The arguments of one call, as the referee hands them to a submission's adapter.
#pragma once

#include <cstdint>

namespace opjudge {

inline constexpr int max_arguments = 8;  // parameters, and scalars
inline constexpr int max_call_buffers = 64;

// Plain arrays keep this header free of the library, since every submission is compiled with it.
struct Call {
  void* buffers[max_call_buffers];         // in the order of the plug-in's plan
  std::int64_t parameters[max_arguments];  // in the order of operator.yaml; a choice is its position in the list
  double scalars[max_arguments];           // whatever the plug-in draws for this call

  template <class T>
  const T* in(int index) const {
    return static_cast<const T*>(buffers[index]);
  }
  template <class T>
  T* out(int index) const {
    return static_cast<T*>(buffers[index]);
  }
  int parameter(int index) const { return static_cast<int>(parameters[index]); }
  template <class T>
  T scalar(int index) const {
    return static_cast<T>(scalars[index]);
  }
};

// One variant of a compiled submission. Its shared object exports `opjudge_bind`, which fills this in.
struct Binding {
  void* (*create)();
  void (*invoke)(void* object, const Call& call);
  const char* (*status)();
};

using BindFunction = bool (*)(const char* variant, Binding* binding);

}  // namespace opjudge
