// The arrows between folders point one way, and only a back end's own folders know its name.
#include <regex>

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

// By path from the repository's root.
std::map<fs::path, std::string> product_files() {
  std::map<fs::path, std::string> files;
  for (const char* top : {"base", "cli", "datasets", "harness", "scoring", "service"}) {
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(source_folder() / top)) {
      if (file.is_regular_file()) files[file.path().lexically_relative(source_folder())] = read_file(file);
    }
  }
  return files;
}

Strings matches_in(const std::string& text, const std::regex& pattern) {
  Strings found;
  for (std::sregex_iterator match(text.begin(), text.end(), pattern), end; match != end; ++match)
    found.push_back((*match)[1]);
  return found;
}

// Each library's folder, with the folders of all that it links and so may include.
std::map<fs::path, std::set<fs::path>> linked_folders(const std::map<fs::path, std::string>& files) {
  std::map<std::string, fs::path> folders;
  std::map<std::string, Strings> links;
  for (const auto& [path, text] : files) {
    if (path.filename() != "CMakeLists.txt") continue;
    for (const std::string& call : matches_in(text, std::regex(R"(opjudge_library\(([^)]*)\))"))) {
      const std::string name = call.substr(0, call.find(' '));
      folders[name] = path.parent_path();
      links[name] = matches_in(call, std::regex(R"(opjudge_(\w+))"));
    }
  }
  std::map<fs::path, std::set<fs::path>> linked;
  for (const auto& [name, folder] : folders) {
    for (Strings reached = links[name]; !reached.empty();) {
      const std::string next = reached.back();
      reached.pop_back();
      if (linked[folder].insert(folders.at(next)).second)
        std::ranges::copy(links[next], std::back_inserter(reached));
    }
    EXPECT_TRUE(linked[folder].insert(folder).second) << folder << " links itself, through others";
  }
  return linked;
}

TEST(Layers, AFolderIncludesOnlyWhatItsTargetLinks) {
  const std::map<fs::path, std::string> files = product_files();
  std::map<fs::path, std::set<fs::path>> linked = linked_folders(files);
  linked.at("harness/referee")
      .insert("harness/tasks/checks");  // which is compiled for each back end, and linked there
  linked.at("harness/compat").insert("harness/compat/maca");  // headers alone
  const std::regex include("#include \"([^\"]*)/");
  int includes = 0;
  for (const auto& [path, text] : files) {
    if (!linked.contains(path.parent_path())) continue;
    for (const std::string& folder : matches_in(text, include)) {
      ++includes;
      EXPECT_TRUE(linked.at(path.parent_path()).contains(folder)) << path << " includes a header of " << folder;
    }
  }
  EXPECT_GT(includes, 500);
}

TEST(Layers, NoBackEndsNameIsComparedOutsideItsFolders) {
  const std::regex comparison(R"x(((?:[=!]= *|[wW]ith\(|backend_named\()"(?:cpu|cuda|hip|maca)"))x");
  for (const auto& [path, text] : product_files()) {
    if (path.native().starts_with("harness/backends/")) continue;
    EXPECT_THAT(matches_in(text, comparison), IsEmpty()) << path;
  }
}

}  // namespace
}  // namespace opjudge::testing
