// Loads an operator's plug-in, and starts its trials.
#include "harness/referee/plugin.hpp"

#include <dlfcn.h>

#include <bit>

#include "base/sha256.hpp"
#include "datasets/npy/npy.hpp"

namespace opjudge {

std::unique_ptr<Task> load_plugin(const std::string& plugin, const std::string& variant) {
  void* library = dlopen(plugin.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* make = library != nullptr ? dlsym(library, "opjudge_make_task") : nullptr;
  if (make == nullptr) throw std::runtime_error(std::string("cannot load the operator's plug-in: ") + dlerror());
  std::unique_ptr<Task> task = reinterpret_cast<decltype(&opjudge_make_task)>(make)(variant);
  if (!task) throw std::runtime_error("the operator's plug-in does not know the variant " + variant);
  return task;
}

// Kept for the referee's life, since a loaded object is never destroyed.
LoadedObject* load_reference(const std::string& path, const std::string& variant) {
  static auto& loaded = *new std::map<std::pair<std::string, std::string>, std::unique_ptr<LoadedObject>>;
  if (path.empty()) return nullptr;
  const auto [place, is_new] = loaded.try_emplace({path, variant});
  if (is_new) {
    auto object = std::make_unique<LoadedObject>();
    const Report report = object->load(path, variant);
    if (report.kind == Report::Kind::loaded) {
      place->second = std::move(object);
    } else if (report.kind != Report::Kind::unsupported) {
      throw std::runtime_error("the reference failed: " + report.message());
    }
  }
  return place->second.get();
}

Random derive_random(const std::string& seed, const std::string& variant, const std::string& purpose,
                     std::size_t number) {
  const auto digest = sha256(seed + "\n" + variant + "\n" + purpose + "\n" + std::to_string(number));
  const auto words = std::bit_cast<std::array<std::uint64_t, 4>>(digest);
  return {words[0], words[1]};
}

Trial make_trial(const std::string& seed, const std::string& variant, const Case& subject, std::size_t number) {
  Trial trial{};
  trial.subject = subject;
  trial.random = derive_random(seed, variant, subject.label(), number);
  for (std::size_t i = 0; i < subject.parameters.size() && i < max_arguments; ++i)
    trial.parameters[i] = subject.parameters[i].value;
  return trial;
}

Trial make_trial(const Job& job, const Case& subject, std::size_t number) {
  Trial trial = make_trial(job.seed, job.variant, subject, number);
  trial.tolerance = job.tolerance;
  trial.checks_version = job.drawn.version;
  return trial;
}

OwnData LoadedDataFiles::of(const std::string& dataset) {
  const auto path = paths_.find(dataset);
  if (path == paths_.end()) return {};
  if (!values_.contains(dataset)) values_.emplace(dataset, to_device(load_npy(path->second)));
  return {values_.at(dataset).data(), values_.at(dataset).size()};
}

}  // namespace opjudge
