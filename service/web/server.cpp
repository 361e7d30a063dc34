// The HTTP server, which is POCO's.
#include "service/web/server.hpp"

#include <Poco/Net/HTTPRequestHandler.h>
#include <Poco/Net/HTTPServer.h>
#include <Poco/Net/HTTPServerRequestImpl.h>
#include <Poco/Net/HTTPServerResponse.h>
#include <Poco/ThreadPool.h>
#include <sys/resource.h>

#include <array>
#include <optional>

#include "base/time_source.hpp"

namespace opjudge::service {
namespace {

namespace net = Poco::Net;

constexpr long longest_pause_seconds = 10;

// Clients must not be able to take the descriptors that judging needs.
int most_connections() {
  constexpr rlim_t wanted = 2000;
  constexpr rlim_t left_for_judging = 256;
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  return static_cast<int>(std::clamp(descriptors.rlim_cur, 2 * left_for_judging, wanted + left_for_judging) -
                          left_for_judging);
}

// To close with input unread would reset the connection, and the client might never see a refusal.
void discard_unread_input(net::StreamSocket& socket) {
  std::array<char, 16384> unread{};
  socket.shutdownSend();
  socket.setReceiveTimeout(Poco::Timespan(2, 0));
  const auto deadline = Clock::now() + Seconds{2};
  while (Clock::now() < deadline && socket.receiveBytes(unread.data(), unread.size()) > 0) {
  }
}

class Responder final : public net::HTTPRequestHandler {
 public:
  explicit Responder(const HttpServer::Handler& handler) : handler_(handler) {}

  void handleRequest(net::HTTPServerRequest& request, net::HTTPServerResponse& response) override {
    const HttpResponse reply = answer(request);
    net::StreamSocket& socket = dynamic_cast<net::HTTPServerRequestImpl&>(request).socket();
    socket.setSendTimeout(Poco::Timespan(longest_pause_seconds, 0));
    response.setStatusAndReason(static_cast<net::HTTPResponse::HTTPStatus>(reply.status));
    response.setContentType(reply.content_type);
    response.set("X-Content-Type-Options", "nosniff");
    response.set("Cache-Control", "no-store");
    for (const auto& [name, value] : reply.headers) response.set(name, value);
    response.setContentLength64(std::ssize(*reply.body));
    response.send().write(reply.body->data(), std::ssize(*reply.body)).flush();
    if (request.hasContentLength() || request.getChunkedTransferEncoding()) discard_unread_input(socket);
  }

 private:
  HttpResponse answer(net::HTTPServerRequest& request) const {
    try {
      return handler_(HttpRequest(request));
    } catch (const Refusal& refusal) {
      return refusal_response(refusal);
    }
  }

  const HttpServer::Handler& handler_;
};

class ResponderFactory final : public net::HTTPRequestHandlerFactory {
 public:
  explicit ResponderFactory(HttpServer::Handler handler) : handler_(std::move(handler)) {}

  net::HTTPRequestHandler* createRequestHandler(const net::HTTPServerRequest& /*request*/) override {
    return new Responder(handler_);
  }

 private:
  HttpServer::Handler handler_;
};

}  // namespace

struct HttpServer::Parts {
  net::ServerSocket socket;
  Poco::ThreadPool threads{1, most_connections()};
  std::optional<net::HTTPServer> server;
};

HttpServer::HttpServer(const std::string& address) : parts_(std::make_unique<Parts>()) {
  const bool is_port = address.find_first_not_of(":0123456789") == std::string::npos && address.rfind(':') + 1 <= 1;
  try {
    parts_->socket.bind(net::SocketAddress(is_port ? "127.0.0.1:" + replace_all(address, ":", "") : address), true,
                        false);
    parts_->socket.listen(4096);
  } catch (const Poco::Exception& cause) {
    throw InputError("--listen: cannot listen on '" + address +
                     "', which should be like 127.0.0.1:8080: " + cause.displayText());
  }
}

HttpServer::~HttpServer() {
  stop();
  parts_->threads.joinAll();
}

std::string HttpServer::url() const { return "http://" + parts_->socket.address().toString(); }

void HttpServer::start(Handler handler) {
  net::HTTPServerParams::Ptr parameters = new net::HTTPServerParams;
  parameters->setKeepAlive(false);
  parameters->setTimeout(Poco::Timespan(longest_pause_seconds, 0));
  parameters->setMaxThreads(parts_->threads.capacity());
  parameters->setMaxQueued(parts_->threads.capacity());
  parts_->server.emplace(new ResponderFactory(std::move(handler)), parts_->threads, parts_->socket, parameters)
      .start();
}

void HttpServer::stop() {
  if (!parts_->server) return;
  net::HTTPServer& server = *parts_->server;
  server.stop();
  parts_->socket.close();
  const auto deadline = Clock::now() + Seconds{1};
  while (server.currentConnections() > 0 && Clock::now() < deadline) system_time().sleep(Seconds{0.01});
  server.stopAll(true);
}

}  // namespace opjudge::service
