// The runner: loads one submission and makes one call each time the referee says so.
// Usage: runner DEVICE OBJECT VARIANT, with the referee's socket as descriptor 3.
#include <sys/resource.h>

#include <cstdio>
#include <vector>

#include "harness/process/child.hpp"
#include "harness/runner/loaded_object.hpp"

namespace opjudge {
namespace {

void send(const Report& report) {
  if (!send_packet(runner_socket, &report, sizeof report)) _exit(1);
}

std::vector<device::Mapping> import_buffers() {
  std::vector<device::Mapping> mappings;
  for (;;) {
    Grant grant;
    Descriptor descriptor;
    if (!receive_packet(runner_socket, &grant, sizeof grant, &descriptor)) _exit(1);
    if (!descriptor) return mappings;
    const auto sharing = grant.writable != 0 ? device::Sharing::writable : device::Sharing::read_only;
    mappings.push_back(device::import_mapping(descriptor, grant.size, sharing));
  }
}

[[noreturn]] void serve(const std::string& which_device, const std::string& object_path,
                        const std::string& variant) {
  device::choose(which_device);
  device::open();
  const std::vector<device::Mapping> mappings = import_buffers();
  LoadedObject submission;
  send(Report::of(Report::Kind::ready));

  send(submission.load(object_path, variant));
  for (Order order; receive_packet(runner_socket, &order, sizeof order);) {
    Call call{};
    for (std::size_t i = 0; i < mappings.size(); ++i) call.buffers[i] = mappings[i].memory.get() + order.offsets[i];
    std::ranges::copy(order.parameters, call.parameters);
    std::ranges::copy(order.scalars, call.scalars);
    Report report = submission.call(call);
    report.ticket = order.ticket;
    std::fflush(nullptr);
    send(report);
  }
  _exit(0);
}

}  // namespace
}  // namespace opjudge

int main(int argc, char** argv) {
  using namespace opjudge;
  if (argc != 4) return 2;
  die_with_parent();
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // what was printed just before a crash is what helps most
  try {
    serve(argv[1], argv[2], argv[3]);
  } catch (const std::exception& error) {
    send(Report::of(Report::Kind::failed, error.what()));
    return 1;
  }
}
