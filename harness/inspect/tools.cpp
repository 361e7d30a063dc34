// Finds and confines the toolkit's programs.
#include "harness/inspect/tools.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "harness/sandbox/launcher.hpp"
#include "harness/sandbox/process/capture.hpp"
#include "harness/sandbox/process/work_folder.hpp"

namespace opjudge {
namespace {

// What is on the PATH is often a script, which looks for the tool in one of these.
std::vector<fs::path> folders_of(const fs::path& tool, const Toolchain& toolchain) {
  std::vector<fs::path> folders = toolchain.folders;
  const fs::path real = fs::canonical(tool);
  folders.insert(folders.end(), {tool, real.parent_path(), "/opt/nvidia", "/usr/local/nvidia"});
  for (const fs::path& program : {tool, real}) {
    for (const fs::path& part : visible_children(program.parent_path().parent_path())) {
      const std::string name = part.filename();
      if (name.starts_with("nsight-compute") || name == "compute-sanitizer" || name == "extras")
        folders.push_back(part);
    }
  }
  return folders;
}

std::string library_path_with(const Strings& more) {
  const std::vector<fs::path> inherited = paths_in("LD_LIBRARY_PATH");
  Strings folders(inherited.begin(), inherited.end());
  folders.insert(folders.end(), more.begin(), more.end());
  return "LD_LIBRARY_PATH=" + join(folders, ":");
}

void require_confinement_of_tools(const Toolchain& toolchain) {
  const WorkFolder folder;
  const Policy policy{.readable = toolchain.folders, .writable = {folder.path()}, .is_for_tool = true};
  const Captured attempt =
      run_captured({confined_command(policy, {"/bin/sh", "-c", ":"}), {}, folder.path()}, Seconds{60});
  if (!attempt.succeeded()) {
    throw Unavailable(
        fmt::format("a profiler or a sanitizer is confined by namespaces, which this machine refuses ({}); "
                    "--unconfined runs it with all of your rights",
                    printable(trim(attempt.output))));
  }
}

}  // namespace

fs::path find_tool(const std::string& name, const Toolchain& toolchain) {
  const fs::path on_path = find_program(name);
  return on_path.empty() ? find_program(fs::canonical(toolchain.compiler).replace_filename(name)) : on_path;
}

void put_under_tool(Launch& launch, const Strings& command, const Toolchain& toolchain, const Limits& limits) {
  if (limits.confined) require_confinement_of_tools(toolchain);
  launch.tool = command;
  std::ranges::copy(folders_of(command.front(), toolchain), std::back_inserter(launch.readable));
  for (const fs::path& node : visible_children("/dev")) {
    if (node.filename().string().starts_with("nvidia") || node.filename() == "dxg") launch.devices.push_back(node);
  }
  // A later runner of Python sets its own.
  launch.environment.insert(launch.environment.begin(),
                            {"PATH=/usr/bin:/bin", "HOME=/tmp", "TMPDIR=/tmp", "LC_ALL=C.UTF-8"});
  // The loader's cache may know the toolkit by a name that the tool's namespace lacks. PyTorch has its own runtime.
  if (!launch.traits.compiles) launch.environment.push_back(library_path_with(toolchain.runtime_folders));
}

std::string read_with_tool(Strings command, const fs::path& file, const Toolchain& toolchain) {
  const WorkFolder folder;
  const fs::path tool = command.front();
  Policy policy{.readable = folders_of(tool, toolchain),
                .writable = {folder.path(), "/dev/null"},
                .file_size = mebibytes(256),
                .address_space = mebibytes(8192)};
  policy.readable.insert(policy.readable.end(), {file, "/proc/self"});
  command.push_back(file);
  const Strings environment{"PATH=" + tool.parent_path().string() + ":/usr/bin:/bin", "TMPDIR=.", "LC_ALL=C"};
  const Captured run =
      run_captured({confined_command(policy, command, Priority::usual), environment, folder.path()}, Seconds{30},
                   count_of(mebibytes(16)));
  return run.succeeded() ? run.output : "";
}

}  // namespace opjudge
