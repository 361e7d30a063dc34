// Unpacks an uploaded zip or tar archive in memory.
#include "service/uploads/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <clocale>

namespace opjudge::service {
namespace {

class ArchiveReader {
 public:
  ArchiveReader(const UploadedFile& file, Bytes limit) : name_(shorten(printable(file.path), 120)), limit_(limit) {
    archive_read_support_format_zip(archive_.get());
    archive_read_support_format_tar(archive_.get());
    archive_read_support_filter_gzip(archive_.get());
    archive_read_support_filter_bzip2(archive_.get());
    archive_read_support_filter_xz(archive_.get());
    check(archive_read_open_memory(archive_.get(), file.bytes.data(), file.bytes.size()));
  }

  std::vector<UploadedFile> read_all() {
    std::vector<UploadedFile> files;
    std::size_t count = 0;
    for (archive_entry* item = nullptr; check(archive_read_next_header(archive_.get(), &item)) != ARCHIVE_EOF;) {
      if (++count > 2 * most_uploaded_files) refuse(HttpStatus::too_large, "has more than 1000 files and folders");
      const char* stored = archive_entry_pathname(item);
      const std::string path = stored != nullptr ? stored : "";
      if (archive_entry_hardlink(item) != nullptr ||
          (archive_entry_filetype(item) != AE_IFREG && archive_entry_filetype(item) != AE_IFDIR))
        refuse(HttpStatus::bad_request,
               fmt::format("holds '{}', which is a link or no regular file", shorten(printable(path), 120)));
      std::string bytes = read_data();
      if (archive_entry_filetype(item) == AE_IFREG) files.push_back({path, std::move(bytes)});
    }
    return files;
  }

 private:
  [[noreturn]] void refuse(HttpStatus status, const std::string& cause) const {
    throw Refusal(status, fmt::format("The archive '{}' {}.", name_, cause));
  }

  la_ssize_t check(la_ssize_t status) const {
    constexpr std::uint64_t room_for_headers = std::uint64_t{4} << 20U;
    const char* cause = archive_error_string(archive_.get());
    if (status < ARCHIVE_WARN)
      refuse(HttpStatus::bad_request,
             fmt::format("cannot be read: {}", cause != nullptr ? cause : "it is damaged"));
    if (size_ > count_of(limit_) ||
        std::cmp_greater(archive_filter_bytes(archive_.get(), 0), count_of(limit_) + room_for_headers))
      refuse(HttpStatus::too_large, "unpacks to more than " + format_bytes(limit_));
    return status;
  }

  std::string read_data() {
    std::string bytes;
    std::array<char, 16384> block{};
    while (const la_ssize_t count = check(archive_read_data(archive_.get(), block.data(), block.size()))) {
      if (count < 0) check(ARCHIVE_FATAL);  // a wrong checksum is only a warning
      bytes.append(block.data(), static_cast<std::size_t>(count));
      size_ += static_cast<std::size_t>(count);
    }
    return bytes;
  }

  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  std::string name_;
  Bytes limit_;
  std::size_t size_ = 0;
};

}  // namespace

bool is_archive(const UploadedFile& file) {
  return contains(Strings{".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz"}, extension_of(file.path));
}

std::vector<UploadedFile> unpack(const UploadedFile& file, Bytes limit) {
  static const locale_t utf8 =
      newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);  // libarchive converts names to the locale's
  const std::unique_ptr<std::remove_pointer_t<locale_t>, locale_t (*)(locale_t)> restore(uselocale(utf8),
                                                                                         uselocale);
  return ArchiveReader(file, limit).read_all();
}

}  // namespace opjudge::service
