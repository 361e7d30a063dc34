// The one description of each back end.
#include "harness/backends/backend.hpp"

#include "base/errors.hpp"

namespace opjudge {

const std::vector<Backend>& all_backends() {
  static const std::vector<Backend> backends{{.name = "cpu",
                                              .is_host = true,
                                              .compiler = Compiler::gcc,
                                              .extension = ".cpp",
                                              .usual_architecture = "native",
                                              .torch_device = "cpu",
                                              .profiler = Profiler::perf_event,
                                              .sanitizer = SanitizerKind::address,
                                              .drift_share = 0.2,
                                              .drift_time = Microseconds{200},
                                              .close_share = 0.4,
                                              .close_time = Microseconds{100},
                                              .most_rounds = 6,
                                              .compile_estimate = Seconds{1.5},
                                              .case_estimate = Seconds{0.5},
                                              .test_extension = ".cpp"},
                                             {.name = "cuda",
                                              .compiler = Compiler::nvcc,
                                              .extension = ".cu",
                                              .mapped_extensions = {".hip", ".maca"},
                                              .architecture_prefix = "sm_",
                                              .usual_architecture = "sm_90a",
                                              .torch_device = "cuda",
                                              .torch_build = "cuda",
                                              .profiler = Profiler::ncu,
                                              .sanitizer = SanitizerKind::compute,
                                              .drift_share = 0.05,
                                              .drift_time = Microseconds{50},
                                              .close_share = 0.03,
                                              .close_time = Microseconds{1.2},
                                              .most_rounds = 24,
                                              .short_time = Microseconds{20},
                                              .compile_estimate = Seconds{7},
                                              .case_estimate = Seconds{0.1},
                                              .test_extension = ".cu"},
                                             {.name = "hip",
                                              .compiler = Compiler::hipcc,
                                              .extension = ".hip",
                                              .mapped_extensions = {".maca"},
                                              .architecture_prefix = "gfx",
                                              .usual_architecture = "gfx90a",
                                              .torch_device = "cuda",
                                              .torch_build = "hip",
                                              .profiler = Profiler::rocprof,
                                              .drift_share = 0.05,
                                              .drift_time = Microseconds{50},
                                              .close_share = 0.03,
                                              .close_time = Microseconds{1.2},
                                              .most_rounds = 24,
                                              .compile_estimate = Seconds{7},
                                              .case_estimate = Seconds{0.1},
                                              .test_extension = ".cu",
                                              .test_exclusion = "nvidia_only"},
                                             {.name = "maca",
                                              .compiler = Compiler::mxcc,
                                              .extension = ".maca",
                                              .architecture_prefix = "xcore",
                                              .usual_architecture = "xcore1000",
                                              .torch_device = "cuda",
                                              .torch_build = "maca",
                                              .drift_share = 0.05,
                                              .drift_time = Microseconds{50},
                                              .close_share = 0.03,
                                              .close_time = Microseconds{1.2},
                                              .most_rounds = 24,
                                              .compile_estimate = Seconds{7},
                                              .case_estimate = Seconds{0.1},
                                              .test_extension = ".cu",
                                              .test_exclusion = "nvidia_only"}};
  return backends;
}

Strings backend_names() {
  Strings names;
  for (const Backend& backend : all_backends()) names.push_back(backend.name);
  return names;
}

std::string either_of(const std::vector<const Backend*>& backends) {
  Strings names;
  for (const Backend* backend : backends) names.push_back(backend->name);
  return join(names, " or ");
}

const Backend& backend_named(std::string_view name) {
  const auto found = std::ranges::find(all_backends(), lowercase(name), &Backend::name);
  if (found == all_backends().end()) throw InputError(unknown_name("back end", name, backend_names()));
  return *found;
}

}  // namespace opjudge
