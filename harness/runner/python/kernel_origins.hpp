// Tells the kernels that a Python submission has built from those of PyTorch and other libraries.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "base/text.hpp"
#include "harness/backends/facts.hpp"

namespace opjudge {

class KernelOrigins {
 public:
  // `folder` is the submission's. Its kernels from the `forbidden` template libraries are not its own.
  KernelOrigins(std::string folder, Strings forbidden)
      : folder_(std::move(folder)), forbidden_(std::move(forbidden)) {}

  // Any thread may call these.
  void launched(const std::string& kernel, const std::function<std::string()>& launcher);
  // Sets `own`, and takes out the judge's kernels. One that a graph replays is not launched again, so this notices
  // library kernels too.
  void traced(std::vector<Activity>& activities);
  // The first library kernel since it was last asked, fills and copies apart, as "the kernel X"; may be empty.
  std::string take_library_kernel();

 private:
  enum class Origin : unsigned char { library, own, judge };

  Origin origin_of(const std::string& kernel, const std::string& launcher) const;
  void notice(const std::string& kernel, Origin origin);

  std::string folder_;
  Strings forbidden_;
  std::mutex mutex_;
  std::map<std::string, Origin> origins_;
  std::string library_kernel_;
};

}  // namespace opjudge
