// What opjudge reads from a Python submission and from an adapter without running either.
#include "harness/languages/python/signature.hpp"
#include "harness/languages/sources/python_modules.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

using PythonText = InFolder;

Strings names_in(const Sources& sources) {
  Strings names;
  for (const auto& [name, text] : sources.headers) names.push_back(name);
  return names;
}

TEST_F(PythonText, TakesWhatIsImportedOrNamedAndNothingElse) {
  for (const char* file : {"a.py", "b.py", "dot.py", "alias.py", "late.py", "pack/__init__.py", "pack/two.py",
                           "pack/unused.py", "csrc/k.h", "notes.txt"})
    write(file, "");
  write("pack/one.py", "from . import two");
  write("csrc/k.cu", "#include \"k.h\"");
  const fs::path main =
      write("gemm.py",
            "import a as alias, \\\r\n  b  # not dot\r\nfrom pack import (\r\n  one,\r\n)\r\nimport gemm\r\n"
            "x = tl.dot(HERE / 'csrc' / 'k.cu')\r\ndef f():\r\n    import late\r\n");
  EXPECT_THAT(names_in(collect_modules(main, mebibytes(1))),
              ElementsAre("a.py", "b.py", "csrc/k.cu", "csrc/k.h", "late.py", "pack/__init__.py", "pack/one.py",
                          "pack/two.py"));
}

// In quadratic time or memory, none of these would end.
TEST_F(PythonText, IsReadInLinearTime) {
  const auto repeated = [](const std::string& part) { return join(Strings(400'000, part), ""); };
  write("a/a.py", "");
  for (int number = 0; number < 400; ++number) write("d" + std::to_string(number) + "/a.txt", "");
  for (const std::string& text :
       {"import a" + repeated(".a"), "from a" + repeated(".a") + " import " + repeated("b,"),
        "from a import (\n" + repeated("a,\n"), "import a.a\nBACKENDS = ['cpu',\n" + repeated(" \n") + "]",
        "import a.a\n" + repeated("'a.txt'")})
    EXPECT_THAT(names_in(collect_modules(write("dot.py", text), mebibytes(4))), ElementsAre("a/a.py"));
}

TEST_F(PythonText, RefusesAModuleThatLeadsOutOfTheFolder) {
  write("rival/secret.py", "");
  const fs::path main = write("team/dot.py", "import secret");
  fs::create_symlink("../rival/secret.py", folder() / "team/secret.py");
  EXPECT_THAT(complaint([&] { collect_modules(main, mebibytes(1)); }), HasSubstr("leads out of the team's folder"));
}

TEST_F(PythonText, CopiesAreAlikeButIndentationAndDivisionCount) {
  const auto likeness = [&](const char* text) {
    return collect_modules(write("dot.py", text), mebibytes(1)).likeness();
  };
  const std::string original = likeness("if a:\n  b = c // 2\n  d()\n");
  EXPECT_EQ(likeness("# mine\r\n\r\nif a:  # yes\r\n  b=c//2\r\n  d()"), original);
  EXPECT_NE(likeness("if a:\n  b = c // 3\n  d()\n"), original);
  EXPECT_NE(likeness("if a:\n  b = c // 2\nd()\n"), original);
}

TEST(DeclaredBackends, AreReadAsPeopleWriteThem) {
  for (const char* text : {"BACKENDS = ['cuda']", "BACKENDS=(\"CUDA\",)  # 'cpu'",
                           "BACKENDS: list[str] = [\r\n  'cuda',  # ]\r\n]", "BACKENDS = \"cuda\""})
    EXPECT_THAT(declared_backends(text, "a.py"), ElementsAre("cuda")) << text;
  EXPECT_THAT(declared_backends("# BACKENDS = ['cuda']\nBACKENDS_TRIED = 2", "a.py"), IsEmpty());
  EXPECT_THAT(complaint([] { declared_backends("\nBACKENDS = ['cudaa']", "a.py"); }),
              ContainsRegex("a.py:2: .*did you mean 'cuda'"));
  EXPECT_THAT(complaint([] { declared_backends("BACKENDS = ['cuda'] if x else []", "a.py"); }),
              HasSubstr("a.py:1: BACKENDS is read without running"));
}

std::string outline(const Signature& signature) {
  std::string text = signature.function + signature.obstacle;
  for (const Signature::Argument& argument : signature.arguments)
    text += " " + argument.kind.substr(0, 1) + std::to_string(argument.index) + argument.type;
  return text;
}

TEST(Signatures, FollowTheAdapter) {
  const Catalogue catalogue;
  EXPECT_EQ(outline(signature_of(catalogue.at("topk_pair"), "f32_u32")), "topk b0 b2 b1 b3 p0int p1int p2bool");
  EXPECT_EQ(outline(signature_of(catalogue.at("elementwise"), "add_scalar")), "add_scalar b0 s0float32 b1 p0int");
  EXPECT_EQ(
      outline(parse_signature(
          "run(call.in<Pair<a, b>>(1), static_cast<int*>(call.buffers[0]), call.parameter(0) * call.parameter(1), "
          "call.scalar<int>(2), 1e-5f))")),
      "run b1 b0 s2int c0float");
  EXPECT_THAT(parse_signature("run(call.in<float>(0) + 1)").obstacle, HasSubstr("only C++ can take"));
}

}  // namespace
}  // namespace opjudge::testing
