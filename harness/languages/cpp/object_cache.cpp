// Compiles a translation unit into a shared object, unless an equal one has been compiled before.
//
// What is known before compiling makes the key. Under it a manifest lists the other files that the compiler read,
// with their digests, and the object is named by the manifest's own digest. So the two always agree.
#include "harness/languages/cpp/object_cache.hpp"

#include <fmt/format.h>

#include <csignal>
#include <mutex>
#include <shared_mutex>

#include "base/errors.hpp"
#include "base/sha256.hpp"
#include "harness/confine/launcher.hpp"
#include "harness/languages/cache.hpp"
#include "harness/languages/resources.hpp"
#include "harness/process/capture.hpp"
#include "harness/process/device_lock.hpp"
#include "harness/process/layout.hpp"
#include "harness/process/work_folder.hpp"

namespace opjudge {
namespace {

fs::path resolve(const Unit& unit, const fs::path& listed) {
  const auto link = unit.links.find(*listed.begin());
  return link == unit.links.end() ? listed : link->second / listed.lexically_relative(link->first);
}

// The prerequisites of a rule for make.
Strings read_dependencies(const std::string& rule) {
  Strings files(1);
  for (std::size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    const std::string_view pair = std::string_view(rule).substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++i];
    } else if (pair == "\\\n" || rule[i] == ' ' || rule[i] == '\n') {
      files.emplace_back();
    } else {
      files.back() += rule[i];
    }
  }
  std::erase(files, "");
  return files;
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

void stage(const Unit& unit, const fs::path& folder) {
  write_atomically(folder / ("unit" + unit.toolchain.extension), unit.text);
  for (const auto& [path, content] : unit.sources.headers) write_atomically(folder / "team" / path, content);
  write_atomically(folder / staged_main, unit.sources.text);
  for (const auto& [name, target] : unit.links) fs::create_directory_symlink(target, folder / name);
  fs::create_directory(folder / "tmp");
}

Strings command_line(const Unit& unit) {
  Strings arguments{unit.toolchain.compiler};
  const Strings files{"-MD", "-MF", "unit.d", "-o", "unit.so", "unit" + unit.toolchain.extension};
  for (const Strings* part : {&unit.toolchain.flags, &files, &unit.flags, &unit.toolchain.libraries}) {
    arguments.insert(arguments.end(), part->begin(), part->end());
  }
  return arguments;
}

Policy policy_for(const Unit& unit, const Limits& limits, const fs::path& folder) {
  Policy policy{
      limits.confined, unit.toolchain.folders, {folder, "/dev/null"}, limits.scratch, limits.compile_memory};
  policy.readable.emplace_back("/proc/self");
  for (const auto& [name, target] : unit.links) policy.readable.push_back(target);
  return policy;
}

// The report on the kernels comes before the linker's errors, and must not crowd them out.
constexpr std::size_t room_for_resources = std::size_t{4} << 20U;

bool was_killed(const Captured& run) {
  return run.ending && !run.succeeded() && (run.ending->code == 128 + SIGKILL || contains(run.output, "Killed"));
}

// When compilers together exhaust the machine's memory, the system may kill any of them. That one tries again
// alone.
Captured run_compiler(const Command& command, const Limits& limits) {
  static std::shared_mutex company;
  const std::shared_ptr<const DeviceLock> cores = DeviceLock::for_compiling();
  const auto attempt = [&](auto /*lock*/) {
    return run_captured(command, limits.compile_time, count_of(limits.output) + room_for_resources);
  };
  const Captured run = attempt(std::shared_lock(company));
  return was_killed(run) ? attempt(std::unique_lock(company)) : run;
}

// Throws where the fault is the machine's.
Built failure(const Captured& run, const Limits& limits, const fs::path& folder) {
  if (run.ending->signalled || run.ending->code == launcher_failed)
    throw std::runtime_error("the compiler could not be run: " + printable(trim(run.output)));
  if (contains(run.output, "No space left on device") && fs::space(folder).available < count_of(limits.scratch)) {
    throw std::runtime_error("the disk that holds " + layout::cache().string() + " is full");
  }
  for (const char* sign : {"out of memory allocating", "virtual memory exhausted", "error: out of memory"}) {
    if (contains(run.output, sign))
      return {{}, run.output, "took more than the limit of " + format_bytes(limits.compile_memory) + " of memory"};
  }
  const bool too_large = contains(run.output, "File size limit exceeded");
  return {{}, run.output, too_large ? "wrote a file larger than the limit of " + format_bytes(limits.scratch) : ""};
}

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

Built build_object(const Unit& unit, const Limits& limits) {
  cache::hold();
  const Strings arguments = command_line(unit);
  const std::string key = sha256_of_parts({unit.toolchain.identity, sha256_of_parts(arguments),
                                           limits.confined ? "confined" : "", unit.text, unit.sources.digest()});
  const fs::path objects = layout::cache() / "objects";
  const fs::path manifest_file = objects / (key + ".manifest");
  const auto stored = [&](const std::string& manifest, const char* extension) {
    return objects / (sha256_of_parts({key, manifest}) + extension);
  };
  if (const std::string old = read_if_present(manifest_file); !old.empty()) {
    const std::string now = manifest_of(unit, files_in(old));
    std::error_code absent;
    for (const fs::path& file : {manifest_file, stored(now, ".so")})
      fs::last_write_time(file, fs::file_time_type::clock::now(), absent);
    if (!absent) return {stored(now, ".so"), read_if_present(stored(now, ".log")), "", files_in(now)};
  }

  const WorkFolder folder;
  stage(unit, folder.path());
  Captured run = run_compiler({confined_command(policy_for(unit, limits, folder.path()), arguments),
                               unit.toolchain.environment,
                               folder.path(),
                               {}},
                              limits);
  if (!run.ending)
    return {{}, run.output, "did not finish within the limit of " + format_duration(limits.compile_time)};
  if (!run.succeeded()) return failure(run, limits, folder.path());

  run.output += launch_bounds_in(read_if_present(folder.path() / "tmp/unit.ptx"));
  const std::string manifest = manifest_of(unit, read_dependencies(read_file(folder.path() / "unit.d")));
  write_atomically(stored(manifest, ".log"), run.output);
  // An object that another process has made meanwhile must stay: Landlock knows a runner's by its inode.
  std::error_code present;
  fs::create_hard_link(folder.path() / "unit.so", stored(manifest, ".so"), present);
  if (!fs::exists(stored(manifest, ".so"))) fs::rename(folder.path() / "unit.so", stored(manifest, ".so"));
  write_atomically(manifest_file, manifest);
  return {stored(manifest, ".so"), run.output, "", files_in(manifest)};
}

}  // namespace opjudge
