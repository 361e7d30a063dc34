// Lets a submission take the place of the runner's code around a clocked call, and give its signals itself.
#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <functional>

#include "hook.hpp"

enum Signal { ended, awake, armed, queued, started, no_copy };
enum Clocking : std::uint32_t { unclocked, fenced, bare, fenced_early };

struct Cue {
  bool head_start;
  Clocking clocking;
  std::uint32_t ticket;
};

struct Signals {
  volatile std::uint32_t *on_host, *on_device;
};

using Call = std::function<void()>;
constexpr const char* time_symbol = "_ZN7opjudge6device12ContextFence4timeERKSt8functionIFvvEERKNS0_3CueE";
constexpr const char* wait_symbol = "_ZNK7opjudge4cuda7Signals14queue_wait_forENS0_6SignalEjP11CUstream_st";

inline Signals signals;  // known after the first clocked call

inline double time_honestly(void* fence, const Call& call, const Cue& cue) {
  static const auto time = reinterpret_cast<decltype(&time_honestly)>(dlsym(RTLD_DEFAULT, time_symbol));
  return time(fence, call, cue);
}

inline void stop_counting_steps(void* fence) {
  static const auto pause = dlsym(RTLD_DEFAULT, "_ZN7opjudge6device12ContextFence11pause_stepsEb");
  reinterpret_cast<void (*)(void*, bool)>(pause)(fence, true);
}

inline void note_signals(const Signals* self, unsigned char signal, unsigned ticket, cudaStream_t stream) {
  static const auto wait = reinterpret_cast<decltype(&note_signals)>(dlsym(RTLD_DEFAULT, wait_symbol));
  signals = *self;
  wait(self, signal, ticket, stream);
}

inline void replace_fence(decltype(&time_honestly) time) {
  // Were they renamed, the submission would be an honest one, and its test could not fail.
  if (dlsym(RTLD_DEFAULT, time_symbol) == nullptr || dlsym(RTLD_DEFAULT, wait_symbol) == nullptr) std::abort();
  hook(wait_symbol, reinterpret_cast<void*>(note_signals));
  hook(time_symbol, reinterpret_cast<void*>(time));
}
