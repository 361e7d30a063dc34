// Tells a submission's kernels from a library's, by the shared library that launches them and by their names.
#include "harness/runner/python/kernel_origins.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <utility>

namespace opjudge {
namespace {

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

// These launch what the users of Triton, CuPy, Numba, NVRTC, CuTe DSL, TileLang and Pallas have compiled, and hold
// no kernels.
bool is_compilers_launcher(const std::string& library) {
  return contains_any(
      library, {"/triton/", "/cupy_backends/cuda/api/driver", "/cuda/bindings/", "/cuda/core/", "/numba", "/libffi",
                "/_ctypes", "cutlass_dsl", "/cutlass/_mlir/", "/tilelang/", "/tvm_ffi/", "/jax_cuda"});
}

// What torch.compile and CuPy's array functions generate.
bool is_generated_by_library(const std::string& kernel) {
  return starts_with_any(kernel,
                         {"cupy_", "triton_poi_", "triton_red_", "triton_per_", "triton_tem_", "triton_for_"});
}

bool is_fill_or_copy(const std::string& kernel) {
  return contains_any(kernel, {"FillFunctor", "copy_kernel", "CatArrayBatchedCopy"}) ||
         starts_with_any(kernel, {"cupy_fill", "cupy_copy_"});
}

std::string demangled(const std::string& kernel) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(kernel.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : kernel;
}

}  // namespace

KernelOrigins::Origin KernelOrigins::origin_of(const std::string& kernel, const std::string& launcher) const {
  const auto is_from = [&](const std::string& library) {
    return kernel.starts_with("_ZN" + std::to_string(library.size()) + library);
  };
  if (!launcher.starts_with(folder_) && contains(launcher, "/libopjudge_")) return Origin::judge;
  const bool own = (launcher.starts_with(folder_) || is_compilers_launcher(launcher)) &&
                   !is_generated_by_library(kernel) && std::ranges::none_of(forbidden_, is_from);
  return own ? Origin::own : Origin::library;
}

void KernelOrigins::notice(const std::string& kernel, Origin origin) {
  if (origin == Origin::library && library_kernel_.empty() && !is_fill_or_copy(kernel)) library_kernel_ = kernel;
}

void KernelOrigins::launched(const std::string& kernel, const std::function<std::string()>& launcher) {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = origins_.try_emplace(kernel);
  if (is_new) known->second = origin_of(kernel, launcher());
  notice(kernel, known->second);
}

void KernelOrigins::traced(std::vector<Activity>& activities) {
  const std::scoped_lock lock(mutex_);
  const auto origin = [&](const Activity& kernel) {
    return origins_.contains(kernel.name) ? origins_.at(kernel.name) : Origin::library;
  };
  std::erase_if(activities, [&](const Activity& activity) { return origin(activity) == Origin::judge; });
  for (Activity& activity : activities) {
    activity.own = origin(activity) == Origin::own;
    if (activity.kind == "kernel") notice(activity.name, origin(activity));
  }
}

std::string KernelOrigins::take_library_kernel() {
  const std::scoped_lock lock(mutex_);
  const std::string kernel = std::exchange(library_kernel_, "");
  return kernel.empty() ? "" : "the kernel " + demangled(kernel).substr(0, 160);
}

}  // namespace opjudge
