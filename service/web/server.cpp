// The HTTP server. POCO speaks the protocol; its own server's threads could all be held by slow clients.
#include "service/web/server.hpp"

#include <Poco/Net/HTTPRequestHandler.h>
#include <Poco/Net/HTTPRequestHandlerFactory.h>
#include <Poco/Net/HTTPServerConnection.h>
#include <Poco/Net/HTTPServerRequest.h>
#include <Poco/Net/HTTPServerResponse.h>
#include <Poco/Net/ServerSocket.h>
#include <Poco/Net/StreamSocketImpl.h>
#include <fcntl.h>
#include <poll.h>

#include <cmath>
#include <list>
#include <mutex>
#include <thread>

#include "base/descriptor.hpp"
#include "base/time_source.hpp"

namespace opjudge::service {
namespace {

namespace net = Poco::Net;

Clock::time_point after(Seconds time) { return Clock::now() + std::chrono::duration_cast<Clock::duration>(time); }

HttpResponse answer(net::HTTPServerRequest& request, const HttpServer::Handler& handler) {
  try {
    return handler(HttpRequest(request));
  } catch (const Refusal& refusal) {
    return refusal_response(refusal);
  }
}

class Responder final : public net::HTTPRequestHandler {
 public:
  explicit Responder(const HttpServer::Handler& handler) : handler_(handler) {}

  void handleRequest(net::HTTPServerRequest& request, net::HTTPServerResponse& response) override {
    const HttpResponse reply = answer(request, handler_);
    response.setStatusAndReason(static_cast<net::HTTPResponse::HTTPStatus>(reply.status));
    response.setContentType(reply.content_type);
    response.set("X-Content-Type-Options", "nosniff");
    response.set("Cache-Control", "no-store");
    for (const auto& [name, value] : reply.headers) response.set(name, value);
    response.sendBuffer(reply.body->data(), reply.body->size());
  }

 private:
  const HttpServer::Handler& handler_;
};

class ResponderFactory final : public net::HTTPRequestHandlerFactory {
 public:
  ResponderFactory(const HttpServer::Handler& handler, std::function<void()> on_header)
      : handler_(handler), on_header_(std::move(on_header)) {}

  net::HTTPRequestHandler* createRequestHandler(const net::HTTPServerRequest& /*request*/) override {
    on_header_();
    return new Responder(handler_);
  }

 private:
  const HttpServer::Handler& handler_;
  std::function<void()> on_header_;
};

}  // namespace

class HttpServer::Listener : public std::enable_shared_from_this<Listener> {
 public:
  Listener(const std::string& address, const ServerLimits& limits) : limits_(limits) {
    socket_.bind(net::SocketAddress(address), true, false);
    socket_.listen(4096);
    socket_.setBlocking(false);
  }

  std::string address() const { return socket_.address().toString(); }

  void start(Handler handler) {
    handler_ = std::move(handler);
    thread_ = std::jthread([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        pollfd listening{socket_.impl()->sockfd(), POLLIN, 0};
        if (poll(&listening, 1, 200) > 0) accept_one();
        end_overdue(Clock::now());
      }
    });
  }

  void stop() {
    thread_ = {};
    socket_.close();
    for (const auto end = after(Seconds{1}); open_count() > 0 && Clock::now() < end;)
      system_time().sleep(Seconds{0.01});
    end_overdue(Clock::time_point::max());
  }

 private:
  struct Connection {
    Descriptor socket;
    Clock::time_point deadline;
    bool has_request = false;
  };
  using Place = std::list<Connection>::iterator;

  std::size_t open_count() {
    const std::scoped_lock lock(mutex_);
    return open_.size();
  }

  void end_overdue(Clock::time_point now) {
    const std::scoped_lock lock(mutex_);
    for (const Connection& connection : open_) {
      if (connection.deadline <= now) shutdown(connection.socket.get(), SHUT_RDWR);
    }
  }

  // At the limit, the oldest connection that is not being answered gives way.
  void accept_one() {
    std::unique_lock lock(mutex_);
    const bool is_full = open_.size() >= limits_.connections;
    if (const auto idle = std::ranges::find(open_, false, &Connection::has_request); is_full && idle != open_.end())
      idle->deadline = {};
    Descriptor accepted(is_full ? -1 : accept4(socket_.impl()->sockfd(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!accepted) {
      lock.unlock();
      return system_time().sleep(Seconds{0.001});
    }
    const auto place = open_.insert(open_.end(), {std::move(accepted), after(limits_.header_time)});
    try {
      std::thread([self = shared_from_this(), place] { self->serve(place); }).detach();
    } catch (const std::system_error&) {
      open_.erase(place);
    }
  }

  void set_deadline(Place place, Seconds time, bool has_request) {
    const std::scoped_lock lock(mutex_);
    place->deadline = after(time);
    place->has_request = has_request;
  }

  void serve(Place place) {
    const int socket = place->socket.get();
    try {
      net::HTTPServerParams::Ptr parameters = new net::HTTPServerParams;
      parameters->setKeepAlive(false);
      parameters->setTimeout(Poco::Timespan(std::llround(Microseconds(limits_.header_time).count())));
      net::HTTPServerConnection(
          net::StreamSocket(new net::StreamSocketImpl(fcntl(socket, F_DUPFD_CLOEXEC, 0))), parameters,
          new ResponderFactory(handler_, [&] { set_deadline(place, limits_.request_time, true); }))
          .run();
    } catch (const std::exception&) {
      shutdown(socket, SHUT_RDWR);  // the client has gone, or is out of time
    }
    // To close with input unread would reset the connection, and the client might never see a refusal.
    set_deadline(place, Seconds{2}, false);
    shutdown(socket, SHUT_WR);
    std::array<char, 16384> unread{};
    for (const auto end = after(Seconds{2});
         Clock::now() < end && recv(socket, unread.data(), unread.size(), 0) > 0;) {
    }
    const std::scoped_lock lock(mutex_);
    open_.erase(place);
  }

  ServerLimits limits_;
  net::ServerSocket socket_;
  Handler handler_;
  std::mutex mutex_;
  std::list<Connection> open_;  // the oldest first
  std::jthread thread_;
};

HttpServer::HttpServer(const std::string& address, const ServerLimits& limits) {
  const bool is_port = address.find_first_not_of(":0123456789") == std::string::npos && address.rfind(':') + 1 <= 1;
  try {
    listener_ =
        std::make_shared<Listener>(is_port ? "127.0.0.1:" + replace_all(address, ":", "") : address, limits);
  } catch (const Poco::Exception& cause) {
    throw InputError("--listen: cannot listen on '" + address +
                     "', which should be like 127.0.0.1:8080: " + cause.displayText());
  }
}

HttpServer::~HttpServer() { stop(); }

std::string HttpServer::url() const { return "http://" + listener_->address(); }
void HttpServer::start(Handler handler) { listener_->start(std::move(handler)); }
void HttpServer::stop() { listener_->stop(); }

}  // namespace opjudge::service
