// Calls a contest's service for one team.
#include "service/client/client.hpp"

#include <Poco/Net/HTMLForm.h>
#include <Poco/Net/HTTPRequest.h>
#include <Poco/Net/HTTPResponse.h>
#include <Poco/Net/HTTPSClientSession.h>
#include <Poco/Net/StringPartSource.h>
#include <Poco/StreamCopier.h>
#include <Poco/URI.h>
#include <fmt/format.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "base/time_source.hpp"

namespace opjudge::service {
namespace {

namespace net = Poco::Net;

std::unique_ptr<net::HTTPClientSession> open_session(const Poco::URI& server) {
  if (server.getScheme() == "http")
    return std::make_unique<net::HTTPClientSession>(server.getHost(), server.getPort());
  const net::Context::Ptr context =
      new net::Context(net::Context::TLS_CLIENT_USE, "", net::Context::VERIFY_RELAXED, 9, true);
  // POCO would take any certificate for a local name.
  X509_VERIFY_PARAM* checks = SSL_CTX_get0_param(context->sslContext());
  if (X509_VERIFY_PARAM_set1_ip_asc(checks, server.getHost().c_str()) == 0)
    X509_VERIFY_PARAM_set1_host(checks, server.getHost().c_str(), 0);
  SSL_CTX_set_verify(context->sslContext(), SSL_VERIFY_PEER, nullptr);
  return std::make_unique<net::HTTPSClientSession>(server.getHost(), server.getPort(), context);
}

// The status and the body.
std::pair<int, std::string> exchange(const Poco::URI& address, const std::string& token, const Upload* upload) {
  const std::unique_ptr<net::HTTPClientSession> session = open_session(address);
  session->setTimeout(Poco::Timespan(10, 0), Poco::Timespan(60, 0), Poco::Timespan(60, 0));
  net::HTTPRequest request(upload != nullptr ? "POST" : "GET", address.getPathAndQuery(), "HTTP/1.1");
  request.set("Authorization", "Bearer " + token);
  if (upload == nullptr) {
    session->sendRequest(request);
  } else {
    net::HTMLForm form(net::HTMLForm::ENCODING_MULTIPART);
    form.set("operator", upload->operator_name);
    form.set("ranked", upload->ranked ? "true" : "false");
    for (const UploadedFile& file : upload->files)
      form.addPart("file", new net::StringPartSource(file.bytes, "application/octet-stream",
                                                     replace_all(file.path, "\"", "%22")));
    form.prepareSubmit(request, net::HTMLForm::OPT_USE_CONTENT_LENGTH);
    form.write(session->sendRequest(request));
  }
  net::HTTPResponse response;
  std::string body;
  Poco::StreamCopier::copyToString(session->receiveResponse(response), body);
  if (response.hasContentLength() && std::cmp_less(body.size(), response.getContentLength64()))
    throw Poco::IOException("the answer was cut short");
  return {response.getStatus(), std::move(body)};
}

}  // namespace

Client::Client(std::string url, std::string token, Observer& observer)
    : url_(contains(url, "://") ? std::move(url) : "http://" + url), token_(std::move(token)), observer_(observer) {
  std::signal(SIGPIPE, SIG_IGN);
  while (url_.ends_with('/')) url_.pop_back();
  bool is_url = false;
  try {
    const Poco::URI parsed(url_);
    is_url = contains(Strings{"http", "https"}, parsed.getScheme()) && !parsed.getHost().empty();
  } catch (const Poco::SyntaxException&) {
    is_url = false;
  }
  if (!is_url) throw InputError("--server: '" + url_ + "' is not like http://host:8080");
  if (printable(token_) != token_) throw InputError("--token: it holds a control character");
}

Document Client::get(const std::string& route) { return call(route, nullptr); }
Document Client::post(const Upload& upload) { return call("submissions", &upload); }

// A service that has answered before is probably being restarted.
Document Client::call(const std::string& route, const Upload* upload) {
  const auto give_up_at = Clock::now() + Seconds{has_answered_ ? 60 : 0};
  for (bool has_warned = false;; has_warned = true) {
    std::string trouble;
    try {
      const auto [status, body] = exchange(Poco::URI(url_ + "/api/v1/" + route), token_, upload);
      Document answer = Document::parse(body, nullptr, false);
      if (status < 300 && answer.is_structured()) return has_answered_ = true, answer;
      const bool is_ours = answer.is_object() && answer["detail"].is_string();
      trouble = is_ours ? answer["detail"].get<std::string>()
                        : fmt::format("{} answers with status {}, and not as opjudge's service does", url_, status);
      if (status < 500) throw InputError(trouble);
    } catch (const Poco::Exception& cause) {
      trouble = fmt::format("cannot reach {}: {}", url_, cause.displayText());
    }
    if (Clock::now() >= give_up_at) throw Unavailable(trouble);
    if (!has_warned) observer_.warn(trouble + "; trying again for a minute");
    system_time().sleep(Seconds{1});
  }
}

}  // namespace opjudge::service
