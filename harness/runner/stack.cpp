// Gives a submission's threads stacks of one size.
#include "harness/runner/stack.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>

#include "base/errors.hpp"
#include "harness/runner/messages/messages.hpp"

namespace opjudge {
namespace {

// A frame with a large array steps over a guard of one page, and into whatever is mapped beyond it.
constexpr std::size_t main_guard_bytes = std::size_t{1} << 30U;

// Neither makecontext nor a signal handler can be given a pointer.
struct OwnStack {
  const std::function<void()>* body = nullptr;
  void (*on_overflow)() = nullptr;
  std::uintptr_t guard = 0;
} own_stack;

void on_segmentation_fault(int signal, siginfo_t* fault, void* /*context*/) {
  if (reinterpret_cast<std::uintptr_t>(fault->si_addr) - own_stack.guard < main_guard_bytes)
    own_stack.on_overflow();
  raise(signal);
}

void watch_for_overflow() {
  static std::array<std::byte, std::size_t{64} << 10U> handler_stack;
  const stack_t alternate{.ss_sp = handler_stack.data(), .ss_size = handler_stack.size()};
  struct sigaction action{};
  action.sa_sigaction = on_segmentation_fault;
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  if (sigaltstack(&alternate, nullptr) == 0) sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace

void set_stack_sizes() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_attr_setguardsize(&attributes, thread_mapping_bytes - stack_bytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);

  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = std::min<rlim_t>(stack_bytes, limit.rlim_max);
  setrlimit(RLIMIT_STACK, &limit);
}

void run_on_own_stack(const std::function<void()>& body, void (*on_overflow)()) {
  void* guard = mmap(nullptr, main_guard_bytes + stack_bytes, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (guard == MAP_FAILED) throw_errno("cannot reserve addresses for the runner's stack");
  void* stack = static_cast<std::byte*>(guard) + main_guard_bytes;
  if (mprotect(stack, stack_bytes, PROT_READ | PROT_WRITE) != 0) throw_errno("cannot allocate the runner's stack");
  own_stack = {&body, on_overflow, reinterpret_cast<std::uintptr_t>(guard)};
  watch_for_overflow();

  ucontext_t context{};
  getcontext(&context);
  context.uc_stack = {.ss_sp = stack, .ss_size = stack_bytes};
  makecontext(&context, [] { (*own_stack.body)(); }, 0);
  setcontext(&context);
  throw_errno("cannot move to the runner's stack");
}

}  // namespace opjudge
