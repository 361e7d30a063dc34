// Checks a solution's JSON and unpacks its sources. opjudge_runner/solution.py builds and imports them.
#include "harness/languages/python/solution.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "harness/contest/contest.hpp"
#include "harness/languages/python/language_in.hpp"
#include "harness/languages/python/python_language.hpp"
#include "harness/languages/sources/team_folder.hpp"

namespace opjudge {
namespace {

constexpr Bytes largest_solution = mebibytes(64);
constexpr std::size_t most_sources = 1000;
constexpr std::size_t longest_source_path = 200;

// A value of the file, which can say where it stands.
struct SolutionPart {
  const nlohmann::json& value;
  const std::string& file;
  std::string key;

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(fmt::format("{}: {} {}", file, key.empty() ? "a solution" : "'" + key + "'", cause));
  }

  std::optional<SolutionPart> find(const std::string& name) const {
    if (!value.is_object()) fail("must be an object");
    const auto found = value.find(name);
    if (found == value.end() || found->is_null()) return std::nullopt;
    return SolutionPart{*found, file, key.empty() ? name : key + "." + name};
  }

  SolutionPart at(const std::string& name) const {
    if (std::optional<SolutionPart> found = find(name)) return *found;
    fail("lacks the key '" + name + "'");
  }

  std::string text() const {
    if (!value.is_string()) fail("must be a string");
    return value.get<std::string>();
  }

  std::string choice(const Strings& known) const {
    if (!contains(known, text())) fail(fmt::format("is '{}'; the choices are {}", shown(), join(known)));
    return text();
  }

  std::string shown() const { return shorten(printable(text()), 80); }

  std::vector<SolutionPart> items() const {
    if (!value.is_array()) fail("must be a list");
    std::vector<SolutionPart> parts;
    parts.reserve(value.size());
    for (const nlohmann::json& item : value)
      parts.push_back({item, file, fmt::format("{}[{}]", key, parts.size())});
    return parts;
  }
};

struct Solution {
  std::map<std::string, std::string> files;  // by path
  bool has_cuda = false;                     // to be compiled
  bool needs_tvm = false;
};

std::string path_of_source(const SolutionPart& part) {
  const std::string text = part.text();
  const fs::path path = fs::path(text).lexically_normal();
  if (path.is_absolute() || contains(split(text, '/'), ".."))
    part.fail(fmt::format("is '{}', which leads out of the solution's folder", part.shown()));
  if (!path.has_filename() || path == "." || printable(text) != text || text.size() > longest_source_path)
    part.fail(fmt::format("must be a file's path of up to {} bytes", longest_source_path));
  return path;
}

std::map<std::string, std::string> files_of_solution(const SolutionPart& sources, const fs::path& own_name) {
  const std::vector<SolutionPart> items = sources.items();
  if (items.empty() || items.size() > most_sources)
    sources.fail(fmt::format("must list 1 to {} files", most_sources));
  std::map<std::string, std::string> files;
  for (const SolutionPart& source : items) {
    const SolutionPart place = source.at("path");
    const fs::path path = path_of_source(place);
    if (*path.begin() == own_name || *path.begin() == ".tmp" || path.native().starts_with("opjudge_"))
      place.fail(fmt::format("is '{}', a name that the judge uses", place.shown()));
    if (!files.emplace(path, source.at("content").text()).second)
      place.fail(fmt::format("is '{}', as is an earlier one", place.shown()));
  }
  for (const auto& [path, text] : files) {
    const auto inside = files.lower_bound(path + "/");
    if (inside != files.end() && inside->first.starts_with(path + "/"))
      sources.fail(fmt::format("has '{}' both as a file and as a folder", path));
  }
  return files;
}

// Returns whether it is in Python.
bool check_entry_point(const SolutionPart& part, const std::map<std::string, std::string>& files) {
  const std::string text = part.text();
  const std::size_t colons = text.find("::");
  if (colons == text.npos || !is_identifier(text.substr(colons + 2)))
    part.fail(fmt::format("is '{}', and must be like 'kernel.py::run'", part.shown()));
  const fs::path file = fs::path(text.substr(0, colons)).lexically_normal();
  if (!files.contains(file)) part.fail(fmt::format("is '{}', whose file is not among the sources", part.shown()));
  if (!contains(Strings{".py", ".cu", ".cpp", ".cc", ".cxx", ".c", ".cuh", ".h", ".hpp"},
                file.extension().string()))
    part.fail(fmt::format("is '{}', whose file is neither Python nor C++", part.shown()));
  return file.extension() == ".py";
}

void check_languages(const SolutionPart& spec) {
  if (const std::optional<SolutionPart> one = spec.find("language")) {
    one->choice({"python", "triton", "cpp", "cuda", "tilelang"});
    return;
  }
  for (const SolutionPart& one : spec.at("languages").items())
    one.choice(
        {"pytorch", "triton", "cute_dsl", "cutile", "cudnn_frontend", "cutlass", "cudnn", "cublas", "cuda_cpp"});
}

void check_compile_options(const SolutionPart& options) {
  for (const char* name : {"cflags", "cuda_cflags", "ld_flags"}) {
    const std::optional<SolutionPart> flags = options.find(name);
    for (const SolutionPart& flag : flags ? flags->items() : std::vector<SolutionPart>{}) flag.text();
  }
}

nlohmann::json json_of_solution(const std::string& text, const std::string& name) {
  constexpr int deepest = 32;
  const auto refuse_depth = [&](int depth, nlohmann::json::parse_event_t /*event*/,
                                const nlohmann::json& /*value*/) {
    if (depth > deepest) throw InputError(name + ": it is nested more deeply than any solution");
    return true;
  };
  try {
    return nlohmann::json::parse(text, refuse_depth);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(name + ": it is not JSON: " + shorten(printable(cause.substr(cause.find(' ') + 1)), 200));
  }
}

Solution parse_solution(const std::string& text, const std::string& name) {
  const nlohmann::json document = json_of_solution(text, name);
  const SolutionPart root{document, name, ""};
  const SolutionPart spec = root.at("spec");
  Solution solution{files_of_solution(root.at("sources"), fs::path(name).filename())};
  check_languages(spec);
  const bool is_python = check_entry_point(spec.at("entry_point"), solution.files);
  if (const auto style = spec.find("destination_passing_style"); style && !style->value.is_boolean())
    style->fail("must be true or false");
  if (const std::optional<SolutionPart> options = spec.find("compile_options")) check_compile_options(*options);
  // FlashInfer-Bench has `language` where SOL-ExecBench has `languages`, and another default.
  const std::optional<SolutionPart> binding = spec.find("binding");
  const bool names_tvm =
      binding ? binding->choice({"torch", "tvm-ffi"}) != "torch" : spec.find("language").has_value();
  solution.needs_tvm = !is_python && names_tvm;
  solution.has_cuda = !is_python && std::ranges::any_of(solution.files, [](const auto& file) {
    return file.first.ends_with(".cu");
  });
  return solution;
}

class Solutions final : public Language {
 public:
  explicit Solutions(const std::string& interpreter) : python_(python_language(interpreter)) {}

  // A contest that takes Python takes what PyTorch builds for it.
  std::string name() const override { return python_.name(); }
  Strings extensions() const override { return {".json"}; }
  bool is_for_scripts_too() const override { return true; }
  const Language& as_in(const Contest& contest) const override { return solution_language(contest.python); }
  Fit fit(const fs::path& /*file*/, const Backend& /*backend*/) const override { return Fit::portable; }
  CompilerFacts compiler(const Target& target) const override { return python_.compiler(target); }

  Sources collect(const fs::path& file, Bytes limit) const override {
    TeamFolder folder(fs::absolute(file).parent_path(), limit);
    Sources sources = read_main_file(file, folder);
    parse_solution(sources.text, sources.name);
    return sources;
  }

  Program build(const Sources& sources, const BuildRequest& request) const override {
    const auto refused = [&](Verdict verdict, const std::string& reason) {
      return Program::alike(request.variants, {{verdict, reason}});
    };
    if (extension_of(sources.name) != ".json") return python_.build(sources, request);  // a compiler's check
    if (!contains(request.op.languages, std::string(solutions_name)))
      return refused(Verdict::unsupported, request.op.name + " takes no solution in JSON.");
    Solution solution = parse_solution(sources.text, sources.name);
    if (solution.has_cuda && request.target.backend->is_host)
      return refused(Verdict::skipped, sources.name + " has CUDA sources, which need a GPU.");
    if (solution.needs_tvm)
      return refused(Verdict::skipped,
                     sources.name + " is bound through tvm-ffi, and opjudge builds only the binding 'torch'.");
    Sources unpacked = sources;
    unpacked.headers = std::move(solution.files);
    return python_.build(unpacked, request);
  }

  std::vector<CompilerCheck> compiler_checks(const Target& target) const override {
    std::vector<CompilerCheck> checks = python_.compiler_checks(target);
    for (CompilerCheck& check : checks) {
      if (contains(check.mentioned_as, "cpp_extension")) check.mentioned_as.emplace_back("PYBIND11_MODULE");
    }
    return checks;
  }

 private:
  const Language& python_;
};

}  // namespace

const Language& solution_language(const std::string& interpreter) { return language_in<Solutions>(interpreter); }

bool is_other_json(const fs::path& file) {
  std::error_code absent;
  if (extension_of(file) != ".json" || !fs::is_regular_file(file, absent)) return false;
  if (fs::file_size(file, absent) > count_of(largest_solution)) return true;
  const std::string text = read_if_present(file);
  return !contains(text, "\"sources\"") && !contains(text, "\"spec\"") && nlohmann::json::accept(text);
}

std::string definition_named_in(const fs::path& file) {
  std::error_code absent;
  if (extension_of(file) != ".json" || !fs::is_regular_file(file, absent) || is_other_json(file)) return "";
  try {
    const nlohmann::json document = json_of_solution(decode(read_if_present(file)), "");
    return SolutionPart{document, file.native(), ""}.at("definition").text();
  } catch (const InputError&) {
    return "";
  }
}

std::string fault_of_definition(const fs::path& file) {
  if (extension_of(file) != ".json" || is_other_json(file)) return "";
  if (const std::string name = definition_named_in(file); !name.empty())
    return fmt::format("its 'definition' is '{}', which is no operator here", shorten(printable(name), 80));
  try {
    require_well_formed(file);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

void require_well_formed(const fs::path& file) {
  if (extension_of(file) == ".json")
    parse_solution(decode(read_file(file, count_of(largest_solution))), printable(file.filename().string()));
}

}  // namespace opjudge
