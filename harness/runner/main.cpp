// The runner: loads one submission and makes one call each time the referee says so.
// Usage: runner DEVICE OBJECT VARIANT POLICY..., with the referee's socket as descriptor 3.
#include <link.h>

#include <cstdio>
#include <vector>

#include "harness/confine/layers.hpp"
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

// The folders that this program's own libraries came from, which a submission's may share.
void admit_own_libraries(Policy& policy) {
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* paths) {
        const fs::path path = library->dlpi_name;
        if (path.is_absolute()) static_cast<std::vector<fs::path>*>(paths)->push_back(path.parent_path());
        return 0;
      },
      &policy.readable);
}

// Landlock binds only threads that start after it, and opening a GPU takes calls that the filter then forbids.
[[noreturn]] void serve(const std::string& which_device, const std::string& object_path, const std::string& variant,
                        Policy policy) {
  admit_own_libraries(policy);
  device::admit(policy);
  Strings layers = confine_access(policy);
  device::choose(which_device);
  device::open();
  const std::vector<device::Mapping> mappings = import_buffers();
  LoadedObject submission;
  if (policy.enforced && restrict_runner_calls(runner_socket)) layers.emplace_back("seccomp");
  send(Report::of(Report::Kind::ready, join(layers, ",")));

  // The referee first takes note of what this process holds without the submission.
  if (Order go_ahead; !receive_packet(runner_socket, &go_ahead, sizeof go_ahead)) _exit(1);
  send(submission.load(object_path, variant));
  for (Order order; receive_packet(runner_socket, &order, sizeof order);) {
    Call call{};
    for (std::size_t i = 0; i < mappings.size(); ++i) call.buffers[i] = mappings[i].memory.get() + order.offsets[i];
    std::ranges::copy(order.parameters, call.parameters);
    std::ranges::copy(order.scalars, call.scalars);
    Report report = submission.call(call, order.ranked_size != 0);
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
  if (argc < 4) return 2;
  die_with_parent();

  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // what was printed just before a crash is what helps most
  try {
    serve(argv[1], argv[2], argv[3], Policy::from_arguments({argv + 4, argv + argc}));
  } catch (const std::exception& error) {
    send(Report::of(Report::Kind::failed, error.what()));
    return 1;
  }
}
