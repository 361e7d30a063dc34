// Runs a compiler or a tool confined, and takes all of its processes along when opjudge dies.
// Usage: confine NICENESS POLICY... -- PROGRAM ARGUMENT..., or confine --probe to print the layers that work here.
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <fstream>

#include "base/errors.hpp"
#include "harness/sandbox/launcher.hpp"
#include "harness/sandbox/layers.hpp"

namespace opjudge {
namespace {

int probe() {
  Strings layers = confine_access(
      {.readable = {fs::current_path()}, .file_size = mebibytes(1), .hidden = fs::current_path() / "operators"});
  if (restrict_compiler_calls()) layers.emplace_back("seccomp");
  for (const std::string& layer : layers) std::puts(layer.c_str());
  return is_confined(layers) ? 0 : 1;
}

int launch(char** first, char** last) {
  char** separator = std::find(first, last, std::string_view("--"));
  if (last - separator < 2) throw std::invalid_argument("no program is named");
  const int niceness = std::stoi(*first);
  const Policy policy = Policy::from_arguments({first + 1, separator});

  const pid_t parent = getppid();
  if (policy.is_for_tool && !prepare_namespaces_for_tool()) throw_errno("cannot give a tool its namespaces");
  if (getpgrp() != getpid() && setpgid(0, 0) != 0) throw_errno("cannot lead a process group");
  std::signal(SIGTERM, [](int) { kill(0, SIGKILL); });
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) return launcher_failed;

  const pid_t child = fork();
  if (child < 0) throw_errno("cannot start a process");
  if (child == 0) {
    // A compiler yields to a measurement, for the processor and for memory.
    setpriority(PRIO_PROCESS, 0, niceness);
    std::ofstream("/proc/self/autogroup") << niceness;
    std::ofstream("/proc/self/oom_score_adj") << 1000;
    if (policy.is_for_tool) {
      confine_tool(policy);
    } else {
      confine_access(policy);
      if (policy.enforced) restrict_compiler_calls();
    }
    execv(separator[1], separator + 1);
    throw_errno(std::string("cannot run ") + separator[1]);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace
}  // namespace opjudge

int main(int argc, char** argv) {
  try {
    return argc == 2 && std::string_view(argv[1]) == "--probe" ? opjudge::probe()
                                                               : opjudge::launch(argv + 1, argv + argc);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return opjudge::launcher_failed;
  }
}
