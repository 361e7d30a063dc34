// Requests and responses, as the routes see them.
#pragma once

#include <map>
#include <memory>

#include "base/document.hpp"
#include "service/uploads/upload.hpp"

namespace Poco::Net {
class HTTPServerRequest;
}

namespace opjudge::service {

// Its functions throw Refusal for what is malformed or past a limit.
class HttpRequest {
 public:
  explicit HttpRequest(Poco::Net::HTTPServerRequest& request);

  // In the pattern, as in "GET /gpus/*", a star is any one segment.
  bool matches(std::string_view pattern) const;
  bool has_path_of(std::string_view pattern) const;
  const std::string& segment(std::size_t index) const { return segments_.at(index); }

  // These are empty if absent.
  std::string header(const std::string& name) const;
  std::string parameter(const std::string& name) const;
  std::int64_t count_parameter(const std::string& name, std::int64_t otherwise) const;

  // Reads the body, a form whose files may have that size in all.
  Upload read_form(Bytes limit) const;

 private:
  Poco::Net::HTTPServerRequest& request_;
  Strings segments_;
  std::map<std::string, std::string> parameters_;
};

struct HttpResponse {
  HttpStatus status = HttpStatus::ok;
  std::string content_type;
  std::shared_ptr<const std::string> body;  // a leaderboard is large, and sent to many at once
  std::map<std::string, std::string> headers;
};

HttpResponse text_response(const char* content_type, std::string text);
HttpResponse json_response(const Document& document, HttpStatus status = HttpStatus::ok);
HttpResponse refusal_response(const Refusal& refusal);

inline constexpr const char* json_type = "application/json";
inline constexpr const char* html_type = "text/html; charset=utf-8";

// Throws Refusal.
Upload parse_form(const std::string& content_type, const std::string& body);

}  // namespace opjudge::service
