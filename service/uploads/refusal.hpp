// A request that the service will not carry out.
#pragma once

#include <stdexcept>
#include <string>

#include "base/quantity.hpp"

namespace opjudge::service {

// HTTP's own numbers.
enum class HttpStatus : unsigned short {
  ok = 200,
  accepted = 202,
  not_modified = 304,
  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  too_large = 413,
  too_many_requests = 429,
  unavailable = 503,
};

// Its text is a sentence for the caller.
struct Refusal : std::runtime_error {
  Refusal(HttpStatus kind, const std::string& detail, Seconds wait = Seconds{0})
      : std::runtime_error(detail), status(kind), retry_after(wait) {}

  HttpStatus status;
  Seconds retry_after;
};

}  // namespace opjudge::service
