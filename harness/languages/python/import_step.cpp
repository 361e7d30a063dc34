// Imports a submission once, and keeps the folder that it leaves. No input has been seen by then, and only runners
// of the very same text get a copy.
#include "harness/languages/python/import_step.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/errors.hpp"
#include "base/sha256.hpp"
#include "harness/languages/cache.hpp"
#include "harness/runner/supervise/runner_process.hpp"
#include "harness/sandbox/process/device_lock.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

constexpr std::string_view kept_builds = ".opjudge-builds";  // see opjudge_runner/kept_builds.py

std::string digest_of_folder(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& item : fs::recursive_directory_iterator(folder, absent)) {
    if (item.is_regular_file()) files.insert(item.path());
  }
  Strings parts;
  for (const fs::path& file : files)
    parts.insert(parts.end(), {file.lexically_relative(folder), sha256_hex(read_if_present(file))});
  return sha256_of_parts(parts);
}

bool is_whole(const fs::path& kept) { return read_if_present(kept / "digest") == digest_of_folder(kept / "files"); }

// One that another process has kept meanwhile must stay, since its runners may be copying it.
void keep(const fs::path& files, const std::string& log, const fs::path& kept) {
  const WorkFolder staging;
  const fs::path made = staging.path() / "made";
  write_atomically(made / "log", log);
  fs::copy(files, made / "files", fs::copy_options::recursive | fs::copy_options::skip_symlinks);
  write_atomically(made / "digest", digest_of_folder(made / "files"));
  fs::create_directories(kept.parent_path());
  std::error_code present;
  if (!is_whole(kept)) fs::rename(kept, staging.path() / "damaged", present);
  fs::rename(made, kept, present);
}

// A runner with no device, which has loaded the submission and has been ended.
struct Import {
  Import(const Launch& launch, const Limits& limits)
      : runner(launch, limits, {layout::backend(all_backends().front().name), "", cores, true}, "") {
    runner.await_start();
    runner.post({}, "{}");
    runner.wake();
    answer = runner.freeze(runner.await(Report::Kind::loaded, 0, limits.compile_time));
    log = printable(runner.finish(), true);
    cores.set(DeviceLock::Use::none);
  }

  DeviceLock cores = DeviceLock::of_cores(DeviceLock::Use::shared);
  RunnerProcess runner;
  Answer answer;
  std::string log;
};

// Unless the import has built something. How a dry run ends says nothing about the submission.
void add_builds_of_dry_run(const fs::path& files, Launch launch, const Limits& limits) {
  if (fs::exists(fs::symlink_status(files / kept_builds))) return;
  nlohmann::json settings = nlohmann::json::parse(launch.object);
  settings["dry_run"] = true;
  launch.object = settings.dump();
  const Import dry_run(launch, limits);
  std::error_code failure;
  fs::copy(dry_run.runner.scratch_folder() / kept_builds, files / kept_builds,
           fs::copy_options::recursive | fs::copy_options::skip_symlinks, failure);
  if (failure) fs::remove_all(files / kept_builds, failure);
}

}  // namespace

bool may_build_extension(const Sources& sources) {
  return sources.mentions("load_inline(") || (sources.mentions("cpp_extension") && sources.mentions("load("));
}

Imported import_once(const Sources& sources, const BuildRequest& request, Launch launch, const std::string& key) {
  cache::hold();
  const fs::path kept = layout::cache() / "python" / key;
  if (cache::mark_as_used(kept) && is_whole(kept)) return {{}, read_if_present(kept / "log"), kept / "files"};

  const WorkFolder staged;
  for (const auto& [path, text] : sources.headers) write_atomically(staged.path() / path, text);
  write_atomically(staged.path() / path_component(sources.name), sources.text);
  launch.files = staged.path();
  launch.environment.insert(launch.environment.end(), {"CUDA_VISIBLE_DEVICES=", "HIP_VISIBLE_DEVICES=-1"});
  Limits limits = request.limits;
  limits.memory = std::max(limits.memory, limits.compile_memory);

  const Import first(launch, limits);
  const Answer& answer = first.answer;
  const std::string& log = first.log;
  if (answer.status.verdict == Verdict::unsupported && request.options.macros.contains(answer.text))
    throw InputError(fmt::format("-D: {} assigns no constant {} at its top level", sources.name, answer.text));
  if (!answer.status.accepted()) return {failure_to_import(answer), log};
  try {
    if (may_build_extension(sources)) add_builds_of_dry_run(first.runner.scratch_folder(), launch, limits);
    keep(first.runner.scratch_folder(), log, kept);
  } catch (const fs::filesystem_error& error) {
    if (error.code() != std::errc::permission_denied ||
        error.path1().native().starts_with(kept.parent_path().native()))
      throw;
    return {
        {Verdict::compile_error, sources.name + " left a file that cannot be read while it was being imported."},
        log};
  }
  return {{}, log, kept / "files"};
}

}  // namespace opjudge
