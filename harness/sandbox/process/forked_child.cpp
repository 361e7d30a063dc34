// The client of a fork server. The request is its length, with the descriptors, and then strings that each end in a
// zero byte. The answers are the process's id and, once its whole group has gone, its wait status.
#include "harness/sandbox/process/forked_child.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <sys/socket.h>

#include <csignal>
#include <cstring>

#include "base/parallel.hpp"
#include "harness/sandbox/process/capture.hpp"
#include "harness/sandbox/process/rendezvous.hpp"

namespace opjudge {
namespace {

// The child gets the cores that this thread has now, as after a fork. A moment later the thread may be pinned to
// one.
std::string request_for(const Command& command) {
  const std::string cores = fmt::to_string(fmt::join(allowed_cores(), ","));
  std::string request;
  for (const Strings& part : {Strings{command.folder, cores, std::to_string(command.environment.size())},
                              command.environment, command.arguments}) {
    for (const std::string& text : part) request.append(text).push_back('\0');
  }
  return request;
}

bool send_request(int socket, const Command& command) {
  const std::string request = request_for(command);
  std::uint64_t size = request.size();
  const std::size_t descriptor_bytes = command.descriptors.size() * sizeof(int);
  std::vector<cmsghdr> control((CMSG_SPACE(descriptor_bytes) / sizeof(cmsghdr)) + 1);
  control[0] = {.cmsg_len = CMSG_LEN(descriptor_bytes), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(control.data()), command.descriptors.data(), descriptor_bytes);
  iovec content{&size, sizeof size};
  const msghdr header{.msg_iov = &content,
                      .msg_iovlen = 1,
                      .msg_control = control.data(),
                      .msg_controllen = CMSG_SPACE(descriptor_bytes)};
  return sendmsg(socket, &header, MSG_NOSIGNAL) > 0 &&
         send(socket, request.data(), request.size(), MSG_NOSIGNAL) == std::ssize(request);
}

std::optional<int> receive_number(int socket) {
  int number = 0;
  const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, &number, sizeof number, MSG_WAITALL));
  return count == sizeof number ? std::optional(number) : std::nullopt;
}

}  // namespace

ForkedChild::ForkedChild(const std::string& server_address, const Command& command)
    : connection_(Rendezvous::join(server_address)) {
  const std::optional<int> id =
      connection_ && send_request(connection_.get(), command) ? receive_number(connection_.get()) : std::nullopt;
  if (!id) throw FailedStart("the process that starts Python's runners has gone");
  id_ = *id;
}

std::optional<Ending> ForkedChild::wait_for(Seconds limit) {
  pollfd answer{connection_.get(), POLLIN, 0};
  if (!ending_ && poll(&answer, 1, milliseconds_until(Clock::now() + limit, 1 << 30)) > 0) read_ending();
  return ending_;
}

Ending ForkedChild::kill() noexcept {
  if (ending_) return *ending_;
  shutdown(connection_.get(), SHUT_WR);
  return read_ending();
}

Ending ForkedChild::read_ending() noexcept {
  const std::optional<int> status = receive_number(connection_.get());
  if (!status) ::kill(-id_, SIGKILL);  // the server's process was killed before it could
  return ending_.emplace(Ending::of(status.value_or(SIGKILL)));
}

}  // namespace opjudge
