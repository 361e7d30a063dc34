// An operator's plug-in and reference, as shared objects.
#include "harness/languages/cpp/operator_parts.hpp"

#include <fmt/format.h>

#include <future>

#include "base/sha256.hpp"
#include "harness/languages/cpp/diagnostics.hpp"
#include "harness/languages/cpp/object_cache.hpp"
#include "harness/languages/cpp/wrapper.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

fs::path build_part(const Operator& op, const Toolchain& toolchain, const fs::path& file, const std::string& text,
                    Strings flags) {
  const Limits limits{.compile_time = Seconds{1800}, .confined = false, .source_size = mebibytes(16)};
  const Sources sources = collect_sources(file, limits.source_size);
  const std::string library = "-lopjudge_" + toolchain.backend->name;
  flags.insert(flags.end(),
               {"-Iopjudge/include", "-Iteam", "-Llib", library, library + "_device", library + "_product"});
  Unit unit{toolchain, sources, text, flags, links_for(op)};
  unit.links["lib"] = layout::backend(toolchain.backend->name);
  const Built built = build_object(unit, limits);
  if (!built.object.empty()) return built.object;
  const Diagnosis diagnosis = diagnose(built.log, sources.name);
  const std::string cause =
      diagnosis.kind == Diagnosis::Kind::own_error
          ? diagnosis.message
          : fmt::format("{}: it has no {} that takes the calls of adapter.hpp", sources.name, op.class_name);
  throw InputError(fmt::format("the operator {} does not compile for {}: {}/{}\n{}", op.name,
                               toolchain.backend->name, op.folder.string(), cause,
                               shorten(restore_names(built.log, sources.name), 3000)));
}

}  // namespace

// default.cpp is written over the primitives, and serves every back end that has no file of its own.
Sources reference_source(const Operator& op, const Toolchain& toolchain) {
  if (op.built_in) {  // the build has chosen among the libraries that it found, and the name says which
    const std::string name = read_file(layout::share() / "defaults" / toolchain.backend->name / op.name);
    Sources sources = collect_sources(layout::share() / "reference" / trim(name), mebibytes(16));
    sources.name = trim(name);
    return sources;
  }
  fs::path file = op.folder / ("default" + toolchain.extension);
  if (!fs::exists(file)) file = op.folder / "default.cpp";
  if (!fs::exists(file)) throw InputError(op.folder.string() + ": an operator's folder needs default.cpp");
  return collect_sources(file, mebibytes(16));
}

// From sources alone, so that building opjudge again makes no judging due.
std::string checks_digest(const Operator& op) {
  if (!op.built_in) return sha256_of_parts({op.class_name, op.digest});
  static const std::string of_all_operators =
      sha256_of_parts({digest_of_folder(layout::share() / "checks"), digest_of_folder(layout::share() / "include"),
                       digest_of_folder(layout::share() / "reference/oracles")});
  Strings parts{op.class_name, of_all_operators, digest_of_file(op.folder / "plugin.cpp"),
                digest_of_file(op.folder / "adapter.hpp")};
  // A plug-in may include another operator's headers.
  for (const fs::path& folder : visible_children(op.folder.parent_path())) {
    for (const fs::path& file : visible_children(folder)) {
      if (file.extension() == ".hpp" && file.filename() != "adapter.hpp") parts.push_back(digest_of_file(file));
    }
  }
  return sha256_of_parts(parts);
}

OperatorParts prepare_operator(const Operator& op, const Toolchain& toolchain) {
  if (op.built_in) {
    const fs::path folder = layout::backend(toolchain.backend->name);
    return {folder / (op.name + ".plugin.so"),
            Launch::of_shared_object(folder / (op.name + ".reference.so"), toolchain.runtime_folders)};
  }
  const Sources source = reference_source(op, toolchain);
  std::future<fs::path> reference = std::async(std::launch::async, [&] {
    return build_part(op, toolchain, source.path, wrapper_text(op, op.variants), {});
  });
  fs::path plugin = build_part(op, toolchain, op.folder / "plugin.cpp",
                               fmt::format("#include \"{}\"\n", staged_main), toolchain.plugin_flags);
  return {std::move(plugin), Launch::of_shared_object(reference.get(), toolchain.runtime_folders)};
}

}  // namespace opjudge
