// What passes between referee and runner.
#include "harness/runner/messages/messages.hpp"

#include <sys/socket.h>

#include <cstring>

#include "base/text.hpp"

namespace opjudge {
namespace {

struct Envelope {
  iovec content;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{};

  Envelope(void* packet, std::size_t size, bool with_descriptor) : content{packet, size} {
    header.msg_iov = &content;
    header.msg_iovlen = 1;
    header.msg_control = with_descriptor ? control.data() : nullptr;
    header.msg_controllen = with_descriptor ? control.size() : 0;
  }
};

ssize_t receive(int socket, void* packet, std::size_t size, Descriptor* attached, int flags) {
  Envelope envelope(packet, size, attached != nullptr);
  ssize_t count = 0;
  do {
    count = recvmsg(socket, &envelope.header, flags | MSG_CMSG_CLOEXEC);
  } while (count < 0 && errno == EINTR);
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
      count > 0 && rights != nullptr && attached != nullptr) {
    int number = -1;
    std::memcpy(&number, CMSG_DATA(rights), sizeof number);
    *attached = Descriptor(number);
  }
  return count;
}

}  // namespace

Report Report::of(Kind kind, std::string_view text) {
  Report report;
  report.kind = kind;
  text.copy(report.text.data(), report.text.size());
  return report;
}

std::string Report::message() const { return printable({text.data(), strnlen(text.data(), text.size())}); }

std::optional<Report> parse_report(std::span<const std::byte> packet) {
  Report report;
  if (packet.size() != sizeof report) return std::nullopt;
  std::memcpy(static_cast<void*>(&report), packet.data(), sizeof report);
  const bool plausible_time = report.microseconds >= 0 && report.microseconds < 1e13;
  if (report.kind > Report::Kind::not_compiling || !plausible_time) return std::nullopt;
  return report;
}

bool send_packet(int socket, const void* packet, std::size_t size, int attached) {
  if (attached < 0) return send(socket, packet, size, MSG_NOSIGNAL | MSG_DONTWAIT) == static_cast<ssize_t>(size);
  Envelope envelope(const_cast<void*>(packet), size, true);
  if (cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header)) {
    rights->cmsg_len = CMSG_LEN(sizeof attached);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), &attached, sizeof attached);
  }
  return sendmsg(socket, &envelope.header, MSG_NOSIGNAL | MSG_DONTWAIT) == static_cast<ssize_t>(size);
}

ssize_t receive_waiting(int socket, std::span<std::byte> packet, Descriptor* attached) {
  return receive(socket, packet.data(), packet.size(), attached, MSG_DONTWAIT);
}

bool receive_packet(int socket, void* packet, std::size_t size, Descriptor* attached) {
  return receive(socket, packet, size, attached, 0) == static_cast<ssize_t>(size);
}

}  // namespace opjudge
