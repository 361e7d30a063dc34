// A back end's compiler, and how it is called.
#include "harness/languages/cpp/toolchain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/errors.hpp"
#include "harness/sandbox/policy.hpp"
#include "harness/sandbox/process/capture.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

Strings compiler_environment() {
  Strings variables =
      inherited_variables({"PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "NVCC_CCBIN", "ROCM_PATH", "MACA_PATH"});
  // TMPDIR is relative because nvcc hands it to a shell.
  variables.insert(variables.end(), {"LC_ALL=C", "TMPDIR=tmp", "CCACHE_DISABLE=1"});
  return variables;
}

fs::path named_or_usual(const char* variable, const Strings& usual) {
  const char* chosen = std::getenv(variable);
  for (const std::string& name : chosen != nullptr ? Strings{chosen} : usual) {
    if (fs::path program = find_program(name); !program.empty()) return program;
  }
  throw Unavailable(fmt::format("the compiler {} was not found; install it, or name it in {}",
                                chosen != nullptr ? chosen : usual.front(), variable));
}

std::string ask(const fs::path& compiler, Strings arguments) {
  arguments.insert(arguments.begin(), compiler);
  const Captured answer =
      run_captured({.arguments = arguments, .environment = compiler_environment(), .folder = "/"}, Seconds{60});
  if (!answer.succeeded())
    throw Unavailable(compiler.string() + " does not work: " + shorten(trim(answer.output), 300));
  return answer.output;
}

void add_prefix(Toolchain& toolchain, const fs::path& prefix) {
  std::ranges::copy(install_folders(prefix), std::back_inserter(toolchain.folders));
}

void add_installs(Toolchain& toolchain, const std::vector<fs::path>& programs) {
  for (const std::vector<fs::path>& paths : {library_paths(), paths_in("LIBRARY_PATH")})
    toolchain.folders.insert(toolchain.folders.end(), paths.begin(), paths.end());
  toolchain.folders.insert(toolchain.folders.end(), {"/etc/ld.so.conf", "/etc/ld.so.conf.d"});
  for (const char* prefix : {"/", "/usr", "/usr/local"}) add_prefix(toolchain, prefix);
  for (const fs::path& program : programs) {
    const fs::path prefix = fs::canonical(program).parent_path().parent_path();
    add_prefix(toolchain, prefix);
    toolchain.folders.push_back(program);
    for (const char* part : {"lib", "lib64"}) toolchain.runtime_folders.push_back(prefix / part);
  }
}

// An atomic of more than 8 bytes needs it. Some systems package it apart from the compiler.
void add_libatomic(Toolchain& toolchain, const fs::path& host_compiler) {
  if (!host_compiler.empty() && ask(host_compiler, {"-print-file-name=libatomic.so"}).starts_with('/'))
    toolchain.libraries.emplace_back("-latomic");
}

Toolchain gcc_toolchain() {
  const fs::path compiler = find_compiler(Compiler::gcc);
  Toolchain toolchain{
      .compiler = compiler,
      // -### spells out the version and everything that `native` means here.
      .identity = ask(compiler, {"-march=native", "-###", "-E", "-x", "c++", "/dev/null"}),
      .extension = ".cpp",
      .flags = {"-std=c++20", "-O3", "-march=native", "-fopenmp", "-fPIC", "-shared", "-fvisibility=hidden",
                "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP", "-Wl,-z,defs", "-Wl,--as-needed"},
      .plugin_flags = {"-ffp-contract=off"},
      .sanitizer_flags = {"-g", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"},
      .environment = compiler_environment()};
  const fs::path thrust = OPJUDGE_THRUST_FOLDER;
  if (thrust != "/usr/include" && fs::is_directory(thrust))
    toolchain.flags.insert(toolchain.flags.end(), {"-isystem", thrust});
  add_installs(toolchain, {compiler});
  toolchain.folders.insert(toolchain.folders.end(), {thrust, fs::path(OPJUDGE_OPENBLAS).parent_path()});
  if (fs::exists(OPJUDGE_OPENBLAS)) toolchain.libraries.emplace_back(OPJUDGE_OPENBLAS);
  add_libatomic(toolchain, compiler);
  return toolchain;
}

// nvcc up to 12.4 ignores NVCC_CCBIN, which may also name a folder.
fs::path host_compiler_of_nvcc() {
  const char* chosen = std::getenv("NVCC_CCBIN");
  if (chosen != nullptr && fs::is_directory(chosen)) return fs::absolute(chosen) / "gcc";
  return named_or_usual("NVCC_CCBIN",
                        {fs::exists(OPJUDGE_BUILT_WITH_NVCC_HOST) ? OPJUDGE_BUILT_WITH_NVCC_HOST : "gcc"});
}

// What is on the PATH may be a script that runs it.
fs::path real_nvcc(const fs::path& compiler, const fs::path& host_compiler) {
  constexpr std::string_view label = "#$ _HERE_=";
  for (const std::string& line :
       split(ask(compiler, {"--dryrun", "-ccbin", host_compiler, "-E", "-x", "cu", "/dev/null"}), '\n')) {
    const fs::path program = line.starts_with(label) ? fs::path(line.substr(label.size())) / "nvcc" : fs::path();
    if (program.is_absolute() && fs::exists(program)) return fs::canonical(program);
  }
  return fs::canonical(compiler);
}

Toolchain nvcc_toolchain(const std::string& architecture) {
  const fs::path compiler = find_compiler(Compiler::nvcc);
  const fs::path host_compiler = host_compiler_of_nvcc();
  const fs::path real = real_nvcc(compiler, host_compiler);
  const fs::path root = real.parent_path().parent_path();
  const std::string number = architecture.substr(architecture.find('_') + 1);
  Toolchain toolchain{
      .compiler = compiler,
      .identity = ask(compiler, {"--version"}) + ask(host_compiler, {"--version"}),
      .extension = ".cu",
      .flags = {"-std=c++20", "-O3", "--extended-lambda", "-cudart", "shared",
                fmt::format("-gencode=arch=compute_{0},code=sm_{0}", number), "-shared", "--no-device-link",
                "--resource-usage", "--keep", "--keep-dir=tmp",
                "-Xcompiler=-fPIC,-fopenmp,-fvisibility=hidden,-Wno-psabi", "-Xlinker=-z,defs,--as-needed"},
      .libraries = {"-lcuda", "-lcublas", "-lcublasLt"},
      .plugin_flags = {"--fmad=false"},
      .sanitizer_flags = {"-lineinfo"},
      .host_flag_prefix = "-Xcompiler=",
      .whole_program_flags = {"--no-device-link", "--resource-usage"},
      .device_linking_flags = {"-rdc=true"},
      .mapping_flags = {{".hip", {"-Iopjudge/compat/hip_on_cuda", "-include", "hip/hip_runtime.h"}},
                        {".maca", {"-Iopjudge/compat/maca", "-DRUN_FULL_TEST"}}},
      .mapped_names = "hip_on_cuda/hip/hip_names.h",
      .environment = compiler_environment()};
  if (host_compiler != find_program("gcc")) {
    toolchain.flags.insert(toolchain.flags.end(), {"-ccbin", host_compiler});
    toolchain.libraries.insert(toolchain.libraries.end(), {"-lstdc++", "-lm"});
  }
  add_installs(toolchain, {compiler, real, host_compiler});
  add_libatomic(toolchain, host_compiler);
  for (const char* folder : {"lib64", "lib"}) {
    if (fs::exists(root / folder / "libcudart.so"))
      toolchain.flags.push_back("-Xlinker=-rpath," + (root / folder).string());
  }
  return toolchain;
}

Toolchain hipcc_toolchain(const std::string& architecture) {
  const fs::path compiler = find_compiler(Compiler::hipcc);
  const std::string target = "--offload-arch=" + architecture;
  const Strings from_cuda{"-Iopjudge/compat/cuda_on_hip", "-include", "cuda_runtime.h"};
  Toolchain toolchain{
      .compiler = compiler,
      .identity = ask(compiler, {target, "--version"}),
      .extension = ".hip",
      .flags = {"-std=c++20", "-O3", target, "-fPIC", "-shared", "-fvisibility=hidden",
                "-Rpass-analysis=kernel-resource-usage", "-Wno-unused-result", "-Wl,-z,defs", "-Wl,--as-needed"},
      .plugin_flags = {"-ffp-contract=off"},
      .device_linking_flags = {"-fgpu-rdc"},
      .mapping_flags = {{".hip", {"-include", "hip/hip_runtime.h"}}, {".cu", from_cuda}, {".maca", from_cuda}},
      .mapped_names = "cuda_on_hip/cuda_names.h",
      .environment = compiler_environment()};
  Strings& maca = toolchain.mapping_flags[".maca"];
  maca.insert(maca.end(), {"-Iopjudge/compat/maca_on_hip", "-Iopjudge/compat/maca", "-DRUN_FULL_TEST"});
  add_installs(toolchain, {compiler});
  // hipcc is a Perl script in most releases, and asks which system it is on.
  const fs::path root = fs::canonical(compiler).parent_path().parent_path();
  toolchain.folders.insert(
      toolchain.folders.end(),
      {root / "llvm", root / "amdgcn", root / "hip", root / "share/hip", root / ".info", "/usr/share/perl",
       "/usr/share/perl5", "/etc/perl", "/etc/os-release", "/etc/debian_version", "/dev/urandom"});
  if (const fs::path rocblas = OPJUDGE_ROCBLAS; fs::exists(rocblas))
    toolchain.libraries.insert(toolchain.libraries.end(), {"-L" + rocblas.parent_path().string(), "-lrocblas"});
  add_libatomic(toolchain, find_program("gcc"));
  return toolchain;
}

// The MACA contest's own flags, for a shared object in C++20.
Toolchain mxcc_toolchain(const std::string& architecture) {
  const fs::path compiler = find_compiler(Compiler::mxcc);
  const fs::path root = fs::canonical(compiler).parent_path().parent_path().parent_path();
  Toolchain toolchain{.compiler = compiler,
                      .identity = ask(compiler, {"--version"}),
                      .extension = ".maca",
                      .flags = {"-std=c++20", "-O3", "--extended-lambda", "--offload-arch=" + architecture,
                                "--maca-path=" + root.string(), "-fPIC", "-shared", "-fvisibility=hidden"},
                      .plugin_flags = {"-ffp-contract=off"},
                      .device_linking_flags = {"-fgpu-rdc"},
                      .mapping_flags = {{".maca", {"-idirafter", "opjudge/compat/maca", "-DRUN_FULL_TEST"}},
                                        {".cu", {"-Iopjudge/compat/cuda_on_maca", "-include", "cuda_runtime.h"}}},
                      .mapped_names = "cuda_on_maca/cuda_names.h",
                      .environment = compiler_environment()};
  add_installs(toolchain, {compiler});
  add_prefix(toolchain, root);
  toolchain.runtime_folders.push_back(root / "lib");
  return toolchain;
}

// A back end can be built over another's runtime, as hip over CUDA, and then its devices have that one's
// architectures.
Compiler compiler_for(const Target& target) {
  const auto owner = std::ranges::find_if(
      all_backends(), [&](const Backend& backend) { return backend.takes_architecture(target.architecture); });
  return (owner != all_backends().end() ? *owner : *target.backend).compiler;
}

}  // namespace

fs::path find_compiler(Compiler compiler) {
  switch (compiler) {
    case Compiler::nvcc:
      return named_or_usual("OPJUDGE_NVCC", {"nvcc", OPJUDGE_BUILT_WITH_NVCC, "/usr/local/cuda/bin/nvcc"});
    case Compiler::hipcc:
      return named_or_usual("OPJUDGE_HIPCC", {"hipcc", OPJUDGE_BUILT_WITH_HIPCC, "/opt/rocm/bin/hipcc"});
    case Compiler::mxcc:
      return named_or_usual("OPJUDGE_MXCC", {"mxcc", OPJUDGE_BUILT_WITH_MXCC, "/opt/maca/mxgpu_llvm/bin/mxcc"});
    case Compiler::gcc:
      break;
  }
  return named_or_usual("OPJUDGE_CXX", {"g++", "c++"});
}

const Toolchain& find_toolchain(const Target& target) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, std::string>, Toolchain> found;
  const std::scoped_lock lock(mutex);
  const std::pair key(target.backend->name, target.architecture);
  if (const auto known = found.find(key); known != found.end()) return known->second;

  const Compiler compiler = compiler_for(target);
  Toolchain toolchain = compiler == Compiler::gcc     ? gcc_toolchain()
                        : compiler == Compiler::nvcc  ? nvcc_toolchain(target.architecture)
                        : compiler == Compiler::hipcc ? hipcc_toolchain(target.architecture)
                                                      : mxcc_toolchain(target.architecture);
  toolchain.backend = target.backend;
  for (const std::string& line : split(toolchain.identity, '\n')) {
    if (toolchain.version.empty() && (contains(line, " version") || contains(line, ", release ")))
      toolchain.version = trim(line);
  }
  return found[key] = std::move(toolchain);
}

Strings Toolchain::flags_for(const std::string& file_extension) const {
  const auto mapping = mapping_flags.find(file_extension);
  if (mapping == mapping_flags.end()) return {};
  if (file_extension != extension && !fs::exists(layout::share() / "compat" / mapped_names))
    throw Unavailable(fmt::format("a {} file needs the mapping headers of the {} back end, which was not built",
                                  file_extension, backend->name));
  return mapping->second;
}

}  // namespace opjudge
