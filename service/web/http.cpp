// Requests and responses, as the routes see them.
#include "service/web/http.hpp"

#include <Poco/Net/HTTPServerRequest.h>
#include <Poco/URI.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "service/contest/views.hpp"

namespace opjudge::service {
namespace {

std::string read_body(Poco::Net::HTTPServerRequest& request, Bytes limit) {
  const std::uint64_t most = count_of(limit) + (256U << 10U);  // with the parts' headers
  const auto refuse_size = [&] {
    throw Refusal(HttpStatus::too_large,
                  "A submission's files may have at most " + format_bytes(limit) + " in all.");
  };
  if (!request.getChunkedTransferEncoding()) {
    if (!request.hasContentLength())
      throw Refusal(HttpStatus::bad_request, "The request has no body, or no Content-Length.");
    if (std::cmp_greater(request.getContentLength64(), most)) refuse_size();
  }
  std::string body;
  std::array<char, 16384> block{};
  const auto deadline = Clock::now() + Seconds{90};
  for (std::istream& stream = request.stream(); stream;) {
    stream.read(block.data(), block.size());
    body.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    if (body.size() > most) refuse_size();
    if (Clock::now() > deadline) throw Refusal(HttpStatus::bad_request, "The upload has taken more than 90 s.");
  }
  return body;
}

}  // namespace

HttpRequest::HttpRequest(Poco::Net::HTTPServerRequest& request) : request_(request) {
  try {
    const std::string& target = request.getURI();
    for (const std::string& part : split(target.substr(0, target.find('?')), '/')) {
      if (!part.empty()) Poco::URI::decode(part, segments_.emplace_back());
    }
    for (const auto& [name, value] : Poco::URI(target).getQueryParameters()) parameters_[name] = value;
  } catch (const Poco::Exception&) {
    throw Refusal(HttpStatus::bad_request, "The address is malformed.");
  }
}

bool HttpRequest::has_path_of(std::string_view pattern) const {
  Strings wanted = split(pattern.substr(pattern.find('/')), '/');
  std::erase(wanted, "");
  return std::ranges::equal(wanted, segments_,
                            [](const std::string& a, const std::string& b) { return a == "*" || a == b; });
}

bool HttpRequest::matches(std::string_view pattern) const {
  const std::string& method = request_.getMethod();
  return pattern.starts_with((method == "HEAD" ? "GET" : method) + " ") && has_path_of(pattern);
}

std::string HttpRequest::header(const std::string& name) const {
  return request_.has(name) ? request_.get(name) : "";
}

std::string HttpRequest::parameter(const std::string& name) const {
  const auto found = parameters_.find(name);
  return found != parameters_.end() ? found->second : "";
}

std::int64_t HttpRequest::count_parameter(const std::string& name, std::int64_t otherwise) const {
  try {
    return parameter(name).empty() ? otherwise : parse_count(parameter(name));
  } catch (const InputError&) {
    throw Refusal(HttpStatus::bad_request, "The parameter '" + name + "' must be a whole number.");
  }
}

Upload HttpRequest::read_form(Bytes limit) const {
  try {
    return parse_form(header("Content-Type"), read_body(request_, limit));
  } catch (const Poco::Exception&) {
    throw Refusal(HttpStatus::bad_request, "The request's Content-Length is malformed.");
  }
}

HttpResponse text_response(const char* content_type, std::string text) {
  return {HttpStatus::ok, content_type, std::make_shared<const std::string>(std::move(text))};
}

HttpResponse json_response(const Document& document, HttpStatus status) {
  return {status, json_type, std::make_shared<const std::string>(compact_json(document))};
}

HttpResponse refusal_response(const Refusal& refusal) {
  HttpResponse response = json_response({{"detail", printable(refusal.what())}}, refusal.status);
  if (refusal.status == HttpStatus::unauthorized) response.headers["WWW-Authenticate"] = "Bearer";
  if (refusal.retry_after > Seconds{0})
    response.headers["Retry-After"] = std::to_string(std::llround(std::ceil(refusal.retry_after.count())));
  return response;
}

}  // namespace opjudge::service
