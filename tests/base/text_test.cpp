// Text, quantities and documents.
#include <nlohmann/json.hpp>

#include "base/document.hpp"
#include "base/quantity.hpp"
#include "base/sha256.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

using namespace std::string_literals;

TEST(Text, DecodesWhatEditorsSave) {
  EXPECT_EQ(decode("\xef\xbb\xbfk: 1"), "k: 1");
  EXPECT_EQ(decode("\xff\xfek\0:\0"s), "k:");
  EXPECT_EQ(decode("\xfe\xff\0k\0:"s), "k:");
  EXPECT_EQ(decode("M\xfcller"), "M\xfcller") << "which is valid GB18030 too";
  EXPECT_EQ(decode("中文"), "中文");
}

TEST(Text, SpellsOutControlsAndBrokenBytes) {
  EXPECT_EQ(printable("a\x1b[2J\n中\xff\xc2\x9b"), R"(a\x1b[2J\x0a中\xff\xc2\x9b)");
  EXPECT_EQ(printable("a\r\nb\tc\rd", true), "a\nb\tc\\x0dd");
}

TEST(Text, CountsWideCharactersTwice) { EXPECT_EQ(display_width("a中é"), 4); }

TEST(Text, NoNameLeavesItsFolder) {
  EXPECT_EQ(path_component("../a/b"), "%2e.%2fa%2fb");
  EXPECT_EQ(path_component("队伍 1"), "队伍 1");
  EXPECT_EQ(path_component("a\n%0a"), "a%0a%250a");
  EXPECT_LE(path_component(std::string(200, '%')).size(), 255);
  EXPECT_NE(path_component(std::string(200, '%')), path_component(std::string(201, '%')));
}

TEST(Sha256, MatchesTheStandardsExample) {
  EXPECT_EQ(sha256_hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_NE(sha256_of_parts({"ab", "c"}), sha256_of_parts({"a", "bc"}));
}

TEST(Quantity, ReadsEverySpellingOfASize) {
  for (const char* text : {"1000000", "1_000_000", "1e6", "1M", "1m", "1000K", "0.001G", " 10^6 "}) {
    EXPECT_EQ(parse_count(text), 1'000'000) << text;
  }
  EXPECT_EQ(parse_count("1Mi"), 1 << 20);
  EXPECT_EQ(parse_count("2^22+5"), (1 << 22) + 5);
  EXPECT_EQ(parse_count("2^31-1"), 2147483647);
  EXPECT_EQ(parse_bytes("16GiB"), mebibytes(16384));
  EXPECT_EQ(parse_duration("10min"), Seconds{600});
  EXPECT_EQ(parse_duration("500ms"), Seconds{0.5});
}

TEST(Quantity, RefusesWhatIsAmbiguousOrAbsurd) {
  for (const char* text :
       {"", "1,000", "010", "1.000", "1.5", "-1", "nan", "inf", "2^999", "1MM", "2^", "0x10", "1 000"}) {
    EXPECT_THAT(complaint([&] { parse_count(text); }), Not(IsEmpty())) << text;
  }
  EXPECT_THAT(complaint([] { parse_duration("0s"); }), HasSubstr("not a time limit"));
}

TEST(Document, StringsStayStringsInYaml) {
  for (const std::string text : {"007", "no", "null", "a: b # c", "\"q\" \\", "队伍", "", "- x", "*a"}) {
    const YamlNode read = parse_yaml(to_yaml({{"team", text}}), "x");
    EXPECT_TRUE(read.at("team").quoted) << text;
    EXPECT_EQ(read.at("team").scalar(), text);
  }
  EXPECT_EQ(to_yaml({{"noise", 1e-5}, {"rank", nullptr}}), "noise: 1.0e-05\nrank: null\n");
}

}  // namespace
}  // namespace opjudge::testing
