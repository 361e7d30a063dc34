// A socket to a process that another program starts for us. Its address is abstract, so it leaves no file.
#include "harness/sandbox/process/rendezvous.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <random>

#include "base/errors.hpp"

namespace opjudge {
namespace {

template <class Action>
Descriptor socket_at(const std::string& name, Action action) {
  sockaddr_un address{AF_UNIX, {}};
  name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
  Descriptor made(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  return made && action(made.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0
             ? std::move(made)
             : Descriptor();
}

}  // namespace

Rendezvous::Rendezvous() : address_("opjudge-" + std::to_string(std::random_device()())) {
  listener_ = socket_at(address_, bind);
  if (!listener_ || listen(listener_.get(), 1) != 0) throw_errno("cannot make a socket for the referee");
}

Descriptor Rendezvous::meet(Child& child) const {
  while (!child.wait_for(Seconds{0})) {
    if (pollfd ready{listener_.get(), POLLIN, 0}; poll(&ready, 1, 50) <= 0) continue;
    Descriptor peer(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    ucred who{};
    socklen_t size = sizeof who;
    if (getsockopt(peer.get(), SOL_SOCKET, SO_PEERCRED, &who, &size) == 0 && who.uid == geteuid()) return peer;
  }
  return {};
}

Descriptor Rendezvous::join(const std::string& address) noexcept { return socket_at(address, connect); }

}  // namespace opjudge
