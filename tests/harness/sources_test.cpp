// Finding entries in a tree, gathering their text, and reading a compiler's complaints.
#include "harness/languages/sources/sources.hpp"

#include "harness/intake/tree.hpp"
#include "harness/languages/cpp/diagnostics.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

using Trees = InFolder;

TEST_F(Trees, FindEntriesHoweverTheyAreNamed) {
  for (const char* file : {"a/TopK_Pair.CPP", "a/topk_pair_algorithm.maca", "a/topk_pair.cu", "a/README.md",
                           "a/.topk_pair.cc", "\xd6\xd0 1/topk_pair.cc", "b/topk_par.cu", "__MACOSX/topk_pair.cu",
                           ".git/topk_pair.cu", "Reference/topk_pair.cu"}) {
    write(file, "x");
  }
  const Catalogue catalogue;
  const Tree tree = scan_tree(folder(), catalogue);
  ASSERT_EQ(tree.entries.size(), 2);
  EXPECT_EQ(tree.entries[1].team, R"(\xd6\xd0 1)");
  const TeamFiles& a = tree.entries[0];
  EXPECT_THAT(a.candidates(backend_named("cpu")), ElementsAre(folder() / "a/TopK_Pair.CPP"));
  EXPECT_THAT(a.candidates(backend_named("cuda")), ElementsAre(folder() / "a/topk_pair.cu"));
  EXPECT_THAT(a.candidates(backend_named("hip")), ElementsAre(folder() / "a/topk_pair_algorithm.maca"));
  EXPECT_THAT(tree.warnings, ElementsAre(HasSubstr("reserved"), HasSubstr("did you mean topk_pair.cu?"),
                                         HasSubstr("holds no submission"), HasSubstr("`convmv` renames it")));
}

TEST_F(Trees, AFileForOneBackEndDoesNotHideTheTeamsFileForAnother) {
  const fs::path python = write("a/dot.py", "");
  const fs::path cuda = write("a/dot.cu", "");
  write("b/dot.py", "BACKENDS = ['cuda']");
  write("b/dot.cpp", "");
  const Catalogue catalogue;
  const Tree tree = scan_tree(folder(), catalogue);
  EXPECT_THAT(tree.entries.at(0).candidates(backend_named("cpu")), ElementsAre(python));
  EXPECT_THAT(tree.entries.at(0).candidates(backend_named("cuda")), ElementsAre(cuda));
  EXPECT_THAT(tree.entries.at(1).candidates(backend_named("cpu")), ElementsAre(folder() / "b/dot.cpp"));
  EXPECT_THAT(tree.entries.at(1).candidates(backend_named("cuda")), ElementsAre(folder() / "b/dot.py"));
  EXPECT_THAT(tree.warnings, ElementsAre(HasSubstr("a/dot.py is not judged on cuda, where")));
}

using Gathering = InFolder;

TEST_F(Gathering, TakesOnlyWhatIsIncludedFromTheTeamsFolder) {
  write("rival/secret.h", "secret");
  write("t/unused.h", "");
  write("t/utils/test_utils.h", "");
  write("t/sub/a.h", "#include \"../b.h\"");
  write("t/b.h", "#define NEXT <c.h>\n#include NEXT");
  write("t/c.h", "#include \"b.h\"");
  const fs::path file =
      write("t/x.cu", "#include \"Sub/A.h\"\n#include \"../rival/secret.h\"\n#include \"test_utils.h\"\n");
  Strings names;
  for (const auto& [name, text] : collect_sources(file, mebibytes(1)).headers) names.push_back(name);
  EXPECT_THAT(names, ElementsAre("Sub/A.h", "b.h", "c.h", "utils/test_utils.h"));
}

TEST_F(Gathering, RefusesLinksOutAndSourcesOverTheLimit) {
  const fs::path file = write("t/x.cu", "#include \"a.h\"\n");
  fs::create_symlink(write("rival/secret.h", "secret"), folder() / "t/a.h");
  EXPECT_EQ(complaint([&] { collect_sources(file, mebibytes(1)); }),
            "a.h is a link that leads out of the team's folder.");
  EXPECT_THAT(complaint([&] { collect_sources(file, Bytes{10}); }), HasSubstr("over the limit of 10 bytes"));
}

TEST_F(Gathering, RefusesTheNameThatTheMainFileIsStagedUnder) {
  write("t/__main__/a.h", "");
  const fs::path file = write("t/x.cu", "#include \"__main__/a.h\"\n");
  EXPECT_THAT(complaint([&] { collect_sources(file, mebibytes(1)); }), HasSubstr("__main__ is reserved"));
}

TEST(Diagnostics, NameTheContestantsFileAndLine) {
  EXPECT_EQ(
      diagnose("team/__main__(7): warning #177-D: unused\n  x error: y\nteam/__main__(12): error: no\n", "a.cu")
          .message,
      "a.cu:12: error: no");
  EXPECT_EQ(diagnose("In file included from team/__main__:1:\nteam/sub/b.h:3:5: error: no\n", "a.cpp").message,
            "sub/b.h:3:5: error: no");
  EXPECT_EQ(diagnose("team/__main__:9:4:   required from here\n/usr/include/s.h:2:1: error: no\n", "a.cpp").message,
            "a.cpp:9:4: /usr/include/s.h:2:1: error: no");
  EXPECT_EQ(
      diagnose("/cub/s.h(2): error: no\n   instantiation of \"f\" at line 9 of team/__main__\n", "a.cu").message,
      "a.cu:9: /cub/s.h:2: error: no");
}

}  // namespace
}  // namespace opjudge::testing
