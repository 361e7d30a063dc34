// A leaderboard as files: YAML, JSON, CSV, Markdown and a page.
#pragma once

#include "base/files.hpp"
#include "scoring/ranking/ranking.hpp"

namespace opjudge {

void write_reports(const fs::path& folder, const std::string& title, const Leaderboard& leaderboard);

// With no seeds, and nothing that a compiler, a submission or the judge's machine wrote.
Leaderboard fit_to_publish(Leaderboard leaderboard);

// "2 entries wait to be judged: alpha's dot (new), ...", with the first few.
std::string describe_waiting(const std::vector<WaitingEntry>& waiting);

Document to_document(const Leaderboard& leaderboard);
std::string to_csv(const Leaderboard& leaderboard);
std::string to_markdown(const std::string& title, const Leaderboard& leaderboard);
std::string to_html(const std::string& title, const Leaderboard& leaderboard);
// The data takes the place of %DATA%, inside a script element.
std::string page_with_data(std::string page, const Document& data);

std::string to_markdown(const Entry& entry);
// Text that Markdown shows as it is, on one line, also in a table.
std::string markdown_text(std::string_view text);

}  // namespace opjudge
