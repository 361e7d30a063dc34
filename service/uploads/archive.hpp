// Unpacks an uploaded zip or tar archive in memory.
#pragma once

#include "service/uploads/upload.hpp"

namespace opjudge::service {

bool is_archive(const UploadedFile& file);

// Throws Refusal for damage, for a link or a device, and as soon as a limit is passed. Paths are left as they are.
std::vector<UploadedFile> unpack(const UploadedFile& file, Bytes limit);

}  // namespace opjudge::service
