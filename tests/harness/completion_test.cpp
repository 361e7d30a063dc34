#include "harness/intake/completion.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

std::string code_of(const std::string& answer) {
  return std::string(trim(code_in_completion(answer, {"ModelNew"}).value_or("none")));
}

TEST(Completions, TheLastBlockThatDefinesTheEntryIsTaken) {
  EXPECT_EQ(code_of("```python\nclass ModelNew: 1\n```\nBetter:\n```py\nclass ModelNew: 2\n```\n"
                    "Use it so:\n```\nmodel = ModelNew()\nclass ModelNewer: 3\n```"),
            "class ModelNew: 2");
  EXPECT_EQ(code_of("class ModelNew: 1"), "class ModelNew: 1");
  EXPECT_EQ(code_of("<think>Hm.</think>\nclass ModelNew: 1"), "class ModelNew: 1");
  EXPECT_EQ(code_of("<think>\n```\nModelNew = 1\n```\n</think>\nModelNew = 2"), "ModelNew = 2");
  EXPECT_EQ(code_of("<think>\n```\nModelNew = 1\n```\n</think>\nThat is it."), "ModelNew = 1");
  EXPECT_EQ(code_of("```\nclass Model: 1\n```\nNow class ModelNew follows."), "none");
}

TEST(Completions, FencesAreReadAsModelsWriteThem) {
  for (const char* answer :
       {"1. So:\n   ```python\n   x = 1\n   ModelNew = 2\n   ```", "Here: ```python\nx = 1\nModelNew = 2```",
        "~~~\nx = 1\nModelNew = 2\n~~~", "Put ```code``` so:\n```\nx = 1\nModelNew = 2",
        "> ```python\n> x = 1\n> ModelNew = 2\n> ```\nDone.", "```text\nx = 1\nModelNew = 2\n```",
        "<answer>```python\nx = 1\nModelNew = 2\n```</answer>"})
    EXPECT_EQ(code_of(answer), "x = 1\nModelNew = 2") << answer;
  EXPECT_EQ(code_of("````\n# ```\nModelNew = 2\n````"), "# ```\nModelNew = 2");
}

TEST(Completions, WhatIsLeftOpenOrOnlyMentionedHidesNoLaterBlock) {
  const std::string block = "```python\nModelNew = 2\n```\n";
  for (const char* before : {"<think>\n```python\nModelNew = 1\nx = \"\"\"\nno</think>", "Wrap it in ```\n\n",
                             "```python\n", "````markdown\nHere\n", "It said:\n    x + 1\n    ~~~^~~\n"})
    EXPECT_EQ(code_of(before + block), "ModelNew = 2") << before;
  for (const char* after :
       {"```python\n# class ModelNew(Model) is above\n```", "```diff\n+class ModelNew(Model):\n```",
        "```\nclass ModelNew is used so\n```", "```\nModelNew: 3 ms\n```",
        "```diff\n class ModelNew(Model):\n-  a\n+  b\n```", "```Text\nclass ModelNew(Model): ...\n```",
        "You had:\n> ```python\n> ModelNew = 1\n> ```"})
    EXPECT_EQ(code_of(block + after), "ModelNew = 2") << after;
  EXPECT_EQ(code_of("1. ```python\n   ModelNew = 2\n   x = 1\n   ```"), "ModelNew = 2\nx = 1");
}

TEST(Completions, ACommentOrADocstringEndsNoBlock) {
  for (const std::string code : {"# see ```\nModelNew = 2", "\"\"\"So:\n```python\nx\n```\n\"\"\"\nModelNew = 2"})
    EXPECT_EQ(code_of("```python\n" + code + "\n```"), code);
  const std::string underlined = "\"\"\"\nKernel\n~~~~~~\n\"\"\"\nModelNew = 2";
  EXPECT_EQ(code_of(underlined), underlined);
}

}  // namespace
}  // namespace opjudge::testing
