// Reads the form of a submission.
#include <Poco/Net/MediaType.h>
#include <Poco/Net/MessageHeader.h>
#include <Poco/Net/MultipartReader.h>
#include <Poco/StreamCopier.h>

#include <sstream>

#include "service/web/http.hpp"

namespace opjudge::service {
namespace {

bool parse_ranked(std::string_view text) {
  const std::string word = lowercase(trim(text));
  if (contains(Strings{"true", "yes", "on", "1"}, word)) return true;
  if (contains(Strings{"false", "no", "off", "0"}, word)) return false;
  throw Refusal(HttpStatus::bad_request, "The field 'ranked' must be true or false.");
}

void read_part(Poco::Net::MultipartReader& reader, Upload& upload) {
  Poco::Net::MessageHeader header;
  reader.nextPart(header);
  std::string kind;
  Poco::Net::NameValueCollection disposition;
  Poco::Net::MessageHeader::splitParameters(
      header.has("Content-Disposition") ? header.get("Content-Disposition") : "", kind, disposition);
  std::string content;
  Poco::StreamCopier::copyToString(reader.stream(), content);
  const std::string field = lowercase(disposition.has("name") ? disposition.get("name") : "");
  if (field == "file") {
    if (disposition.has("filename")) upload.files.push_back({disposition.get("filename"), std::move(content)});
  } else if (field == "operator") {
    upload.operator_name = trim(content);
  } else if (field == "ranked") {
    upload.ranked = parse_ranked(content);
  }
}

}  // namespace

Upload parse_form(const std::string& content_type, const std::string& body) {
  try {
    const Poco::Net::MediaType type(content_type);
    if (!type.matches("multipart", "form-data") || !type.hasParameter("boundary"))
      throw Refusal(HttpStatus::bad_request,
                    "The body must be multipart/form-data, as `curl -F file=@FILE` sends it.");
    const std::string& boundary = type.getParameter("boundary");
    if (boundary.empty() || boundary.size() > 70 || !trim(body).ends_with("--" + boundary + "--"))
      throw Refusal(HttpStatus::bad_request, "The form is cut short: it lacks its last boundary.");
    std::istringstream stream(body);
    Poco::Net::MultipartReader reader(stream, boundary);
    Upload upload;
    for (std::size_t parts = 0; reader.hasNextPart(); ++parts) {
      if (parts > most_uploaded_files + 2)
        throw Refusal(HttpStatus::too_large, "A submission may have at most 500 files.");
      read_part(reader, upload);
    }
    return upload;
  } catch (const Poco::Exception& cause) {
    throw Refusal(HttpStatus::bad_request, "The form is malformed: " + shorten(cause.displayText(), 200) + ".");
  }
}

}  // namespace opjudge::service
