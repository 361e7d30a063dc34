// Which other source files of a team's folder belong to a submission.
#include "harness/languages/sources/further_sources.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

class Further : public InFolder {
 protected:
  Sources collected(const std::string& main_text, const std::string& main_name = "reduce_sum.cpp") const {
    return collect_sources(write("team/" + main_name, main_text), mebibytes(1));
  }
};

TEST_F(Further, EveryUsualKindOfDeclarationFindsItsDefinition) {
  const std::vector<std::pair<std::string, std::string>> pairs{
      {"double total(const float*, int); auto p = total;", "double total(const float* in, int n) { return 0; }"},
      {"namespace a::b { [[nodiscard]] int f() noexcept; } int x = a::b::f();",
       "int a::b::f() noexcept { return 1; }"},
      {"extern \"C\" { int f(void); } int x = f();", "extern \"C\" int f(void) { return '}'; }"},
      {"int g() { extern int f(int); return f(1'000); }", "int f(int) { return 1; }"},
      {"extern const float table[4]; float x = table[0];", "extern const float table[4] = {1, 2, 3, 4};"},
      {"extern int a, b; int x = a;", "int c = 1, a = 2, d;"},
      {"class Pool final : Base<2> { public: Pool(); };", "Pool::Pool() : size{1} {}"},
      {"struct Pool { static int size; };", "int Pool::size = 4;"},
      {"V operator<(V, V);", "V operator<(V a, V) { return a; }"},
      {"struct V { bool operator==(V) const; };", "bool V::operator==(V) const = default;"},
      {"template <class T, int N = 2> T f(T); int x = f(1);", "template <> int f<int, 2>(int x) { return x; }"},
      {"__global__ void __launch_bounds__(32) k(int);\n#define GO k<<<1, 1>>>(0)", "__global__ void k(int) {}"},
      {"auto s = R\"x(\" { )x\"; // {\nstd::function<void(int)> f(); auto g = f();",
       "Callback f() { return {}; }"}};
  for (const auto& [declaration, definition] : pairs) {
    write("team/other.cpp", definition);
    EXPECT_THAT(collected(declaration).further, ElementsAre("other.cpp")) << declaration;
  }
}

TEST_F(Further, ANameThatIsUsedBeforeALaterFileDeclaresItIsFound) {
  write("team/first.cpp", "int second(); int first() { return 1; }");
  write("team/second.cpp", "int second() { return 2; }");
  EXPECT_THAT(collected("int first(); int x = first();\n#define LATER second()").further,
              ElementsAre("first.cpp", "second.cpp"));
}

TEST_F(Further, ASubmissionThatNeedsNoneKeepsItsDigest) {
  write("team/common.hpp", "void prepare(); float dot_of(); float sum_of();");
  const std::string text = "#include \"common.hpp\"\nvoid prepare() {} float sum_of() { prepare(); return 0; }";
  const std::string alone = collected(text).digest();
  write("team/dot.cpp", "#include \"common.hpp\"\nvoid prepare() {} float dot_of() { return 0; }");
  write("team/reduce_sum_old.cpp", text);
  write("team/test.cpp", "#include \"common.hpp\"\nint main() { sum_of(); }");
  write("team/huge.cpp", std::string(std::size_t{9} << 20U, ' '));
  const Sources sources = collected(text);
  EXPECT_THAT(sources.further, IsEmpty());
  EXPECT_EQ(sources.digest(), alone);
}

TEST_F(Further, EachOperatorGetsItsOwnFileAndItsOwnLanguage) {
  for (const std::string part : {"sum", "dot"}) {
    write("team/" + part + "/loop.hpp", "float loop();");
    for (const char* extension : {".cpp", ".cu"})
      write("team/" + part + "/loop" + extension, "#include \"loop.hpp\"\nfloat loop() { return 0; }");
  }
  const auto including = [](const std::string& part) {
    return "#include \"" + part + "/loop.hpp\"\nfloat x = loop();";
  };
  EXPECT_THAT(collected(including("sum")).further, ElementsAre("sum/loop.cpp"));
  EXPECT_THAT(collected(including("dot"), "dot.cpp").further, ElementsAre("dot/loop.cpp"));
  EXPECT_THAT(collected(including("dot"), "dot.cu").further, ElementsAre("dot/loop.cu"));
}

TEST_F(Further, WithNoHeaderTheFileNamedAfterTheOperatorComesFirst) {
  for (const char* file : {"team/dot_loop.cpp", "team/sum_loop.cpp"}) write(file, "float loop() { return 0; }");
  EXPECT_THAT(collected("float loop(); float x = loop();").further, ElementsAre("sum_loop.cpp", "dot_loop.cpp"));
}

TEST_F(Further, AHeadersOwnFileIsTakenWhereAMacroOrAnOverloadHidesTheNeed) {
  write("team/a.hpp", "float loop(); float x = loop();");
  write("team/a.cpp", "#define MAKE float loop()\nMAKE { return 0; }");
  EXPECT_THAT(collected("#include \"a.hpp\"").further, ElementsAre("a.cpp"));
  write("team/b.hpp", "float twice(float); inline int twice(int x) { return twice(1.f * x); }");
  write("team/b.cpp", "float twice(float x) { return 2 * x; }");
  EXPECT_THAT(collected("#include \"b.hpp\"").further, ElementsAre("b.cpp"));
}

TEST_F(Further, TheyAreFollowedAndCountAsSource) {
  write("team/first.cpp", "#include \"own.h\"\nint second(); int first() { return second(); }");
  write("team/own.h", "");
  write("team/deep/second.c", "int second() { return 2; }");
  const std::string text = "int first(); int x = first();";
  const Sources sources = collected(text);
  EXPECT_THAT(sources.further, ElementsAre("first.cpp", "deep/second.c"));
  EXPECT_TRUE(sources.headers.contains("own.h"));
  write("team/deep/second.c", "int second() { return 3; }");
  EXPECT_NE(collected(text).digest(), sources.digest());
  write("team/deep/second.c", "int second() { return 3; }" + std::string(std::size_t{1} << 20U, ' '));
  EXPECT_THAT(complaint([&] { collected(text); }), HasSubstr("With deep/second.c, the source is over the limit"));
}

TEST_F(Further, NoneIsTakenThroughALinkOrCompiledTwice) {
  const fs::path rival = write("rival/loop.cpp", "float loop() { return 0; }");
  write("team/included.cpp", "int f() { return 0; }");
  fs::create_symlink(rival, folder() / "team/loop.cpp");
  fs::create_directory_symlink(rival.parent_path(), folder() / "team/linked");
  EXPECT_THAT(collected("int f(); float loop(); float x = f() + loop();\n#include \"Included.cpp\"").further,
              IsEmpty());
}

// Linking device code can make it slower, so it is done only where it must be.
TEST_F(Further, DeviceCodeIsSharedOnlyIfItCrossesFiles) {
  write("team/part.cu",
        "__device__ int own();\n__device__ int own() { return 1; }\n__global__ void k() { own(); }");
  EXPECT_FALSE(declarations_in(collected("__global__ void k(); auto p = k;", "dot.cu")).shares_device_code());
  EXPECT_TRUE(declarations_in(collected("__device__ int own(); auto p = own;", "dot.cu")).shares_device_code());
}

TEST(DeclarationReader, SurvivesTextThatIsCutOffAnywhere) {
  const std::string text =
      "namespace n { template <class T> struct S { S(int a = (1, 2)); }; /* c */ auto s = R\"d(x)d\"; "
      "char c = '\\''; int f() { extern int e[2]; return \"\\\"\"[0]; } }\n#define A \\\n b\nint last();";
  for (std::size_t length = 0; length <= text.size(); ++length) {
    Declarations found;
    found.read(text.substr(0, length));
    EXPECT_EQ(found.declared.contains({"last"}), length > text.rfind('(')) << length;
  }
}

}  // namespace
}  // namespace opjudge::testing
