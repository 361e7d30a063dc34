// The precompiled header for the bindings of PyTorch's extensions.
#include "harness/languages/python/precompiled_headers.hpp"

#include <mutex>
#include <nlohmann/json.hpp>

#include "base/sha256.hpp"
#include "harness/languages/cache.hpp"
#include "harness/languages/python/import_step.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

struct Precompiled {
  std::timed_mutex making;
  std::optional<fs::path> folder;  // once that has been tried
};

Precompiled& precompiled_under(const std::string& key) {
  static std::mutex mutex;
  static std::map<std::string, Precompiled> all;
  const std::scoped_lock lock(mutex);
  return all[key];
}

}  // namespace

fs::path precompiled_headers_for(const Sources& sources, const BuildRequest& request, Launch launch,
                                 const std::string& key) {
  if (!may_build_extension(sources)) return {};
  const Sources script{.name = "precompile_bindings.py",
                       .text = read_file(layout::share() / "python/precompile_bindings.py")};
  nlohmann::json settings = nlohmann::json::parse(launch.object);
  const bool is_optimized = sources.mentions("extra_cflags");
  settings.update({{"file", script.name},
                   {"import_only", true},
                   {"constants", {{"OPTIMIZATION", is_optimized ? "'-O3'" : "'-O0'"}}}});
  launch.object = settings.dump();

  const std::string own_key = sha256_of_parts({key, launch.object, script.text});
  Precompiled& precompiled = precompiled_under(own_key);
  // To wait for another thread's making would leave the cores idle for longer than the header saves.
  const std::unique_lock lock(precompiled.making, std::chrono::seconds(2));
  if (!lock) return {};
  std::optional<fs::path>& folder = precompiled.folder;
  if (!folder || (!folder->empty() && !cache::mark_as_used(folder->parent_path()))) {
    const Limits limits{.confined = request.limits.confined,
                        .hidden_folder = request.limits.hidden_folder,
                        .readable = request.limits.readable,
                        .environment = request.limits.environment};
    folder = import_once(script, {request.op, {}, request.target, limits}, launch, own_key).folder;
  }
  return *folder;
}

}  // namespace opjudge
