// SHA-256 digests.
#include "base/sha256.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>

namespace opjudge {

std::array<unsigned char, 32> sha256(std::string_view bytes) {
  std::array<unsigned char, 32> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return digest;
}

std::string sha256_hex(std::string_view bytes) { return fmt::format("{:02x}", fmt::join(sha256(bytes), "")); }

std::string sha256_of_parts(const std::vector<std::string>& parts) {
  std::string framed;
  for (const std::string& part : parts) framed += fmt::format("{}:{}", part.size(), part);
  return sha256_hex(framed);
}

}  // namespace opjudge
