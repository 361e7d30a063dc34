// opjudge cache: where compiled submissions are kept, and how to be rid of them.
#include "harness/languages/cache.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "cli/output.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge::cli {
namespace {

class CacheCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("ACTION", action_, false);
    output_.declare(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    if (!action_.empty() && action_ != "clean") throw InputError(unknown_name("action", action_, {"clean"}));
    if (!action_.empty() && !cache::trim_to(Bytes{}))
      throw Unavailable("another opjudge is using some of the cache, which was left");
    const std::string folder = printable(layout::cache().string());
    const Bytes size = cache::size();
    output_.print(
        fmt::format("{} holds {} of at most {}\n", folder, format_bytes(size), format_bytes(cache::limit())),
        {{"format", 1}, {"folder", folder}, {"bytes", count_of(size)}, {"limit_bytes", count_of(cache::limit())}});
    return Exit::success;
  }

 private:
  std::string action_;
  Output output_;
};

}  // namespace

CommandEntry cache_command() {
  return {"cache", "Show the cache of compiled submissions, or with `clean`, empty it", "opjudge cache clean",
          std::make_shared<CacheCommand>()};
}

}  // namespace opjudge::cli
