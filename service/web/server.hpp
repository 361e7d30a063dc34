// The HTTP server: a thread for each connection, and one request on each.
#pragma once

#include <functional>
#include <memory>

#include "service/web/http.hpp"

namespace opjudge::service {

class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  // Listens on HOST:PORT. Throws InputError if it cannot.
  explicit HttpServer(const std::string& address);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  std::string url() const;
  // The handler may throw Refusal.
  void start(Handler handler);
  // Takes no more connections. Those that are open have a second to end.
  void stop();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace opjudge::service
