// Starts and keeps the fork servers.
#include "harness/languages/python/fork_server.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <mutex>
#include <nlohmann/json.hpp>
#include <random>

#include "harness/runner/supervise/runner_start.hpp"
#include "harness/sandbox/process/capture.hpp"
#include "harness/sandbox/process/device_lock.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

// Some of these are read when PyTorch is imported, so the server has them too.
Strings python_environment(bool interpret) {
  Strings variables = inherited_variables({"CUDA_HOME", "CUDA_PATH", "ROCM_PATH", "NVCC_CCBIN"});
  variables.insert(variables.end(),
                   {"USER=opjudge",                                  // since /etc/passwd cannot be read
                    "TORCHINDUCTOR_COMPILE_THREADS=1",               // leaves no pool of workers behind
                    "TORCHINDUCTOR_CPP_CACHE_PRECOMPILE_HEADERS=0",  // which no later runner would find
                    "MAX_JOBS=4", "CCACHE_DISABLE=1"});
  if (interpret) variables.emplace_back("TRITON_INTERPRET=1");
  return variables;
}

std::string first_line_from(Descriptor socket, Seconds limit) {
  OutputLog log(std::move(socket), std::size_t{1} << 16U);
  for (const auto deadline = Clock::now() + limit;
       log.descriptor() >= 0 && !contains(log.text(), "\n") && Clock::now() < deadline; log.read_some()) {
    pollfd readable{log.descriptor(), POLLIN, 0};
    poll(&readable, 1, 1000);
  }
  return log.text();
}

struct Running {
  ForkServer server;
  Descriptor lifeline;  // it ends when this is closed
  std::unique_ptr<Child> process;
  bool has_imported_more = false;
};

std::mutex servers_mutex;

Running& running_server(const Interpreter& interpreter, bool interpret) {
  static std::map<std::pair<fs::path, bool>, Running> servers;
  return servers[{interpreter.program, interpret}];
}

void start(Running& running, const Interpreter& interpreter, bool interpret) {
  const DeviceLock cores = DeviceLock::of_cores(DeviceLock::Use::shared);
  ForkServer& server = running.server;
  // One that is started again keeps its address, which programs that have been built hold.
  if (server.address.empty()) server.address = "opjudge-python-" + std::to_string(std::random_device()());
  running.has_imported_more = false;
  server.environment = python_environment(interpret);
  Strings environment = server.environment;
  for (const Strings& more : {package_variables(), runner_environment()})
    environment.insert(environment.end(), more.begin(), more.end());
  // For reuse_freed_memory() in runner.py: a small block in these caches keeps a freed tensor from being reused.
  environment.emplace_back("GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0");

  Descriptor theirs;
  std::tie(running.lifeline, theirs) = make_socket_pair(SOCK_STREAM);
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  running.process = std::make_unique<Child>(
      Command{{interpreter.program, layout::share() / "python/opjudge_runner", own_libstdcxx(), server.address},
              environment,
              "/",
              {nowhere.get(), nowhere.get(), theirs.get()}});
  theirs.close();
  const std::string greeting =
      first_line_from(Descriptor(fcntl(running.lifeline.get(), F_DUPFD_CLOEXEC, 0)), Seconds{600});
  if (!greeting.ends_with('\n')) {
    const Ending ending = running.process->wait_for(Seconds{2}).value_or(Ending{});
    throw std::runtime_error(fmt::format("{} {} while it was importing PyTorch", interpreter.program.string(),
                                         ending.clean() ? "hung" : ending.describe()));
  }
  server.torch_versions = nlohmann::json::parse(greeting);
  if (server.torch_versions.contains("failure"))
    server.obstacle = fmt::format("{} cannot import PyTorch ({}); {}", printable(interpreter.program.string()),
                                  shorten(printable(server.torch_versions.at("failure")), 200), python_remedy);
}

}  // namespace

std::string own_libstdcxx() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&std::terminate), &library);
  return library.dli_fname;
}

std::string ForkServer::obstacle_for(const Backend& backend) const {
  if (!obstacle.empty() || backend.torch_build.empty() || torch_versions.contains(backend.torch_build))
    return obstacle;
  return fmt::format("PyTorch was not built for {}; install one that is, or name another Python with --python",
                     backend.name);
}

ForkServer fork_server_of(const Interpreter& interpreter, bool interpret) {
  const std::scoped_lock lock(servers_mutex);
  Running& running = running_server(interpreter, interpret);
  if (!running.process || running.process->wait_for(Seconds{0})) start(running, interpreter, interpret);
  return running.server;
}

void import_more_ahead(const Interpreter& interpreter) {
  const std::scoped_lock lock(servers_mutex);
  Running& running = running_server(interpreter, false);
  if (!std::exchange(running.has_imported_more, true)) send(running.lifeline.get(), "+", 1, MSG_NOSIGNAL);
}

}  // namespace opjudge
