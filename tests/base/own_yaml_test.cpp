// The quick reader of opjudge's own YAML, against yaml-cpp.
#include "base/own_yaml.hpp"

#include <nlohmann/json.hpp>
#include <random>

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

std::string spelled_out(const YamlNode& node) {
  std::string text = "(" + std::to_string(static_cast<int>(node.kind)) + " " + std::to_string(node.line) + " " +
                     node.key + (node.quoted ? " \"" : " ") + node.text;
  for (const YamlNode& child : node.children) text += spelled_out(child);
  return text + ")";
}

TEST(OwnYaml, ReadsEveryKindOfValueThatAnEntryHas) {
  const Document values{-37.44, 1e-5, 0, true, nullptr, "", "\"a\": \\x1b, 队伍 # {"};
  const std::string text =
      to_yaml(Document{{"flow", values}, {"block", {{{"inner", values}}, Document::object(), -1}}});
  const std::optional<YamlNode> tree = try_own_yaml(text, "f", {});
  EXPECT_EQ(tree ? spelled_out(*tree) : text, spelled_out(parse_yaml(text, "f")));
}

TEST(OwnYaml, GivesTheSameTreeOrNoneWhateverTheDamage) {
  constexpr std::string_view signs = " \n\t\r-:,\"'\\{}[]#&*<anA0.\xe9";
  std::mt19937 random(1);
  int read = 0;
  for (const auto& file :
       fs::recursive_directory_iterator(source_folder() / "tests/releases/0.1.0/results/entries")) {
    if (file.path().extension() != ".yaml") continue;
    const std::string sound = read_file(file);
    ASSERT_TRUE(try_own_yaml(sound, "f", {})) << file;
    EXPECT_FALSE(try_own_yaml(sound, "f", {.depth = 2}) || try_own_yaml(sound, "f", {.nodes = 50}));
    for (std::size_t round = 0; round < 200; ++round) {
      std::string text = sound;
      for (std::size_t edits = round % 3; edits > 0; --edits)
        text.replace(random() % text.size(), random() % 3, random() % 2, signs[random() % signs.size()]);
      const std::optional<YamlNode> tree = round % 3 > 0 || round == 0 ? try_own_yaml(text, "f", {}) : std::nullopt;
      if (!tree) continue;
      ++read;
      ASSERT_EQ(spelled_out(*tree), spelled_out(parse_yaml(text, "f"))) << text;
    }
  }
  EXPECT_GT(read, 200);
}

}  // namespace
}  // namespace opjudge::testing
