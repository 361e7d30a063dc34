// Runs `opjudge batch` on some lines, for the tests of it and of what is quickest judged through it.
#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/contest.hpp"

namespace opjudge::testing {

class WithRequests : public SmallContest {
 protected:
  using Replies = std::multimap<std::string, Document>;

  // By id, as JSON text unless it is a string.
  Replies batch(const std::string& lines, const Strings& flags = {}) {
    Strings command{
        "/bin/sh", "-c", "OPJUDGE_CACHE=cache exec \"$@\" <requests", "sh", build_folder() / "bin/opjudge",
        "batch"};
    command.insert(command.end(), flags.begin(), flags.end());
    write("requests", lines);
    last_ = execute(command);
    Replies replies;
    for (const std::string& line : split(last_.out, '\n')) {
      if (line.empty()) continue;
      const Document reply = Document::parse(line);
      replies.emplace(reply["id"].is_string() ? reply["id"].get<std::string>() : reply["id"].dump(), reply);
    }
    return replies;
  }
  static const Document& to(const Replies& replies, const std::string& id) {
    static const Document none{{"error", "no reply"}};
    return replies.count(id) == 1 ? replies.find(id)->second : none;
  }
};

}  // namespace opjudge::testing
