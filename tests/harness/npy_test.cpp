// NumPy files.
#include "datasets/npy/npy.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

using namespace std::string_literals;

TEST(Npy, ReadsEveryFormatOrderAndLayoutAlike) {
  const std::string little = "\1\0\2\0\3\0\4\0\5\0\xfa\xff"s;
  for (const std::string& file :
       {npy_file("<i2", "(2, 3)", little), npy_file("<i2", "(6,)", little, false, 2),
        npy_file("<i2", "(1, 6L, 1)", little, true, 3), npy_file(">i2", "(2, 3)", "\0\1\0\2\0\3\0\4\0\5\xff\xfa"s),
        npy_file("|i1", "(2, 3)", "\1\4\2\5\3\xfa", true)}) {
    EXPECT_THAT(parse_npy(file), ElementsAre(1, 2, 3, 4, 5, -6));
  }
}

TEST(Npy, ReadsEveryKindOfFloat) {
  EXPECT_THAT(parse_npy(npy_file("<f2", "(3,)", "\0\xbe\1\0\0\x7c"s)), ElementsAre(-1.5, 0x1p-24, INFINITY));
  EXPECT_THAT(parse_npy(npy_file(">f4", "()", "\xbf\xc0\0\0"s)), ElementsAre(-1.5));
  EXPECT_THAT(parse_npy(npy_file("<f8", "(1,)", "\0\0\0\0\0\0\xf8\xbf"s)), ElementsAre(-1.5));
  EXPECT_THAT(parse_npy(npy_file("|u1", "(1,)", "\xff")), ElementsAre(255));
}

TEST(Npy, SaysWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {npy_file("<f4", "(2,)", "1234567"), "truncated: it has 7 of the 8 bytes"},
      {npy_file("<f4", "(1,)", "12345"), "1 more bytes follow"},
      {npy_file("<f4", "(1,)", "").substr(0, 20), "truncated inside its header"},
      {npy_file("<f4", "(0, 3)", ""), "empty"},
      {npy_file("<f4", "(4294967296, 4294967296)", ""), "more than 2^26 elements"},
      {npy_file("<f4", "(-1,)", ""), "not a tuple of sizes"},
      {npy_file("<c8", "(1,)", "12345678"), "'<c8' is not a real number's"},
      {npy_file("|O", "(1,)", "12345678"), "'|O' is not a real number's"},
      {npy_file("<f2", "(2,)", "\0\0\1\x7c"s), "element 1 is NaN"},
      {npy_file("<f4", "(1,)", "1234", false, 4), "format 4"},
      {"PK\3\4", "zip archive"},
      {"1.0,2.0", "not a .npy file"}};
  for (const auto& fault : faults) EXPECT_THAT(complaint([&] { parse_npy(fault.first); }), HasSubstr(fault.second));
}

}  // namespace
}  // namespace opjudge::testing
