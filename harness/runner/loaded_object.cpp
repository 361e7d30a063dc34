// One variant of a compiled submission, loaded into this process.
#include "harness/runner/loaded_object.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>

#include <new>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace opjudge {
namespace {

using Kind = Report::Kind;

// require_executable() has ruled out the other reason for which the loader cannot map a file.
Report loader_failure(const std::string& error) {
  if (contains(error, "cannot map zero-fill pages") || contains(error, "failed to map segment"))
    return Report::of(Kind::out_of_memory, "its static arrays did not fit in memory");
  return Report::of(Kind::failed, "it could not be loaded: " + error);
}

}  // namespace

Report reporting_exceptions(const std::function<Report()>& action) {
  try {
    return action();
  } catch (const device::Fault& fault) {
    return Report::of(Kind::failed, fault.what());
  } catch (const OutOfMemory& error) {
    return Report::of(Kind::out_of_memory, error.what());
  } catch (const std::bad_alloc& error) {
    return Report::of(Kind::out_of_memory, std::string("an allocation failed: ") + error.what());
  } catch (const std::exception& error) {
    return Report::of(Kind::failed, std::string("it threw an exception: ") + error.what());
  } catch (...) {
    return Report::of(Kind::failed, "it threw something that is not a std::exception");
  }
}

void require_executable(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_errno("cannot open " + path);
  void* page = mmap(nullptr, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, file.get(), 0);
  if (page == MAP_FAILED) {
    throw_errno(
        "code cannot run from the cache; if it is on a noexec mount, name another folder in OPJUDGE_CACHE. " +
        path);
  }
  munmap(page, 1);
}

Report LoadedObject::load(const std::string& path, const std::string& variant) {
  return reporting_exceptions([&] {
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    const auto bind = reinterpret_cast<BindFunction>(library != nullptr ? dlsym(library, "opjudge_bind") : nullptr);
    if (bind == nullptr) return loader_failure(dlerror());
    if (!bind(variant.c_str(), &binding_)) return Report::of(Kind::unsupported);
    object_ = binding_.create();
    device::synchronize();
    const char* status = binding_.status();
    return Report::of(Kind::loaded, status != nullptr ? status : "");
  });
}

Report LoadedObject::call(const Call& arguments, bool ranked_size, int count) {
  return call(arguments, {.head_start = ranked_size}, count, fence_ ? *fence_ : fence_.emplace());
}

Report LoadedObject::call(const Call& arguments, const device::Cue& cue, int count, device::ContextFence& fence) {
  return reporting_exceptions([&] {
    const Microseconds time = fence.time(
        [&] {
          for (int i = 0; i < count; ++i) binding_.invoke(object_, arguments);
        },
        cue);
    Report report = Report::of(Kind::done, device::take_last_error());
    report.microseconds = time.count();
    return report;
  });
}

}  // namespace opjudge
