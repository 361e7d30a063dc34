// opjudge cache: where compiled submissions are kept, and how to be rid of them.
#include "harness/compile/cache.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/options.hpp"
#include "harness/layout.hpp"

namespace opjudge::cli {
namespace {

Exit manage_cache(const Arguments& arguments) {
  const Output output(arguments);
  if (!arguments.operand.empty() && arguments.operand != "clean")
    throw InputError(unknown_name("action", arguments.operand, {"clean"}));
  if (!arguments.operand.empty() && !cache::trim_to(Bytes{}))
    throw Unavailable("another opjudge is using the cache, and nothing was removed");
  const std::string folder = printable(layout::cache().string());
  const Bytes size = cache::size();
  output.print(
      fmt::format("{} holds {} of at most {}\n", folder, format_bytes(size), format_bytes(cache::limit())),
      {{"format", 1}, {"folder", folder}, {"bytes", count_of(size)}, {"limit_bytes", count_of(cache::limit())}});
  return Exit::success;
}

}  // namespace

Command cache_command() {
  return {.name = "cache",
          .summary = "Show the cache of compiled submissions, or with `clean`, empty it",
          .example = "opjudge cache clean",
          .operand = "ACTION",
          .operand_required = false,
          .flags = {"--format"},
          .run = manage_cache};
}

}  // namespace opjudge::cli
