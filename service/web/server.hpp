// The HTTP server: a thread for each connection, one request on each, and a time limit for all.
#pragma once

#include <functional>

#include "service/web/http.hpp"

namespace opjudge::service {

struct ServerLimits {
  Seconds header_time{10};   // also the longest pause within a request
  Seconds request_time{90};  // from then until the response has been sent
  std::size_t connections = 900;
};

class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  // Listens on HOST:PORT. Throws InputError if it cannot.
  explicit HttpServer(const std::string& address, const ServerLimits& limits = {});
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  std::string url() const;
  // The handler may throw Refusal.
  void start(Handler handler);
  // Takes no more connections. Those that are open have a second to end.
  void stop();

 private:
  class Listener;
  std::shared_ptr<Listener> listener_;
};

}  // namespace opjudge::service
