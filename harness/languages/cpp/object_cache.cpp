// Compiles a translation unit into a shared object, unless an equal one has been compiled before.
//
// What is known before compiling makes the key. Under it a manifest lists the other files that the compiler read,
// with their digests, and the object is named by the manifest's own digest. So the two always agree.
#include "harness/languages/cpp/object_cache.hpp"

#include <mutex>
#include <optional>

#include "base/file_lock.hpp"
#include "base/sha256.hpp"
#include "harness/languages/cache.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

fs::path resolve(const Unit& unit, const fs::path& listed) {
  const auto link = unit.links.find(*listed.begin());
  return link == unit.links.end() ? listed : link->second / listed.lexically_relative(link->first);
}

std::string manifest_of(const Unit& unit, const Strings& files) {
  std::string manifest;
  for (const std::string& file : files) {
    const fs::path listed(file);
    if (listed.is_absolute() || unit.links.contains(*listed.begin()))
      manifest += digest_of_file(resolve(unit, listed)) + " " + file + "\n";
  }
  return manifest;
}

Strings files_in(const std::string& manifest) {
  Strings files;
  for (const std::string& line : split(manifest, '\n')) {
    if (line.size() > 65) files.push_back(line.substr(65));
  }
  return files;
}

// An object, the compiler's log, and a checksum of both. Whatever fails the checksum is compiled again.
class CachedObject {
 public:
  CachedObject(const std::string& key, const std::string& manifest)
      : stem_(layout::cache() / "objects" / sha256_of_parts({key, manifest})), includes_(files_in(manifest)) {}

  std::optional<Built> read() const {
    if (!cache::mark_as_used(file(".so"))) return std::nullopt;
    const std::string log = read_if_present(file(".log"));
    if (read_if_present(file(".sha256")) != checksum(file(".so"), log)) return std::nullopt;
    return Built{file(".so"), log, "", includes_};
  }

  Built write(const Built& fresh) const {
    const Descriptor turn = lock_file(layout::cache() / "writing");
    // A sound object that another process has made meanwhile must stay: Landlock knows a runner's by its inode.
    if (std::optional<Built> other = read()) return std::move(*other);
    write_atomically(file(".log"), fresh.log);
    write_atomically(file(".sha256"), checksum(fresh.object, fresh.log));
    fs::rename(fresh.object, file(".so"));
    return {file(".so"), fresh.log, "", includes_};
  }

 private:
  fs::path file(const char* extension) const { return stem_.native() + extension; }
  static std::string checksum(const fs::path& object, const std::string& log) {
    return sha256_of_parts({read_if_present(object), log});
  }

  fs::path stem_;
  Strings includes_;
};

}  // namespace

// Hundreds of entries include the same system headers.
std::string digest_of_file(const fs::path& file) {
  static std::mutex mutex;
  static std::map<std::string, std::pair<fs::file_time_type, std::string>> known;
  std::error_code absent;
  const fs::file_time_type changed = fs::last_write_time(file, absent);
  const std::scoped_lock lock(mutex);
  auto& [when, digest] = known[file.native()];
  if (digest.empty() || when != changed) digest = sha256_hex(read_if_present(file));
  when = changed;
  return digest;
}

std::string digest_of_folder(const fs::path& folder) {
  Strings parts;
  for (const fs::path& child : visible_children(folder)) {
    if (child.filename() != "__pycache__")
      parts.push_back(fs::is_directory(child) ? digest_of_folder(child) : digest_of_file(child));
  }
  return sha256_of_parts(parts);
}

Built build_object(const Unit& unit, const Limits& limits) {
  cache::hold();
  const std::string key = sha256_of_parts(
      {key_of(unit), limits.confined ? "confined" : "", join(limits.readable), join(limits.environment)});
  const fs::path manifest_file = layout::cache() / "objects" / (key + ".manifest");
  if (const std::string old = read_if_present(manifest_file); !old.empty()) {
    const std::string now = manifest_of(unit, files_in(old));
    if (std::optional<Built> built = CachedObject(key, now).read()) {
      cache::mark_as_used(manifest_file);
      return std::move(*built);
    }
  }

  const WorkFolder folder;
  Built built = compile(unit, limits, folder);
  if (built.object.empty()) return built;
  const std::string manifest = manifest_of(unit, built.includes);
  built = CachedObject(key, manifest).write(built);
  write_atomically(manifest_file, manifest);
  return built;
}

}  // namespace opjudge
