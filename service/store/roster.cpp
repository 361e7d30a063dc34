// Reads a roster.
#include "service/store/roster.hpp"

#include <fmt/format.h>

#include <map>
#include <span>

#include "base/csv.hpp"
#include "base/errors.hpp"
#include "scoring/entry/entry.hpp"

namespace opjudge::service {
namespace {

// Headings are compared in lower case and without spaces or signs. The first of these that a roster has names its
// teams. Under those of a group, several rows may have one name.
const Strings group_headings{"team", "teamname", "teams", "group", "groupname", "队伍", "队名", "小组"};
const Strings person_headings{"name",  "fullname", "studentname",  "student",   "姓名", "username", "user",
                              "login", "email",    "emailaddress", "studentid", "id",   "学号"};
const Strings first_name_headings{"firstname", "givenname"};
const Strings last_name_headings{"lastname", "surname", "familyname"};

std::string plain_heading(const std::string& cell) {
  std::string text = lowercase(cell);
  std::erase_if(text, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return text;
}

std::optional<std::size_t> column_under(const Strings& header, const Strings& headings) {
  for (const std::string& heading : headings) {
    const auto found = std::ranges::find(header, heading, plain_heading);
    if (found != header.end()) return static_cast<std::size_t>(found - header.begin());
  }
  return std::nullopt;
}

std::ptrdiff_t known_headings_in(const CsvRow& row) {
  return std::ranges::count_if(row.cells, [](const std::string& cell) {
    return std::ranges::any_of(
        std::array{&group_headings, &person_headings, &first_name_headings, &last_name_headings},
        [heading = plain_heading(cell)](const Strings* known) { return contains(*known, heading); });
  });
}

struct Sheet {
  CsvRow header;  // with no cells if there is none
  std::vector<CsvRow> rows;

  // Higher for the separator that the file was written with.
  auto fitness() const {
    const auto is_too_wide = [&](const CsvRow& row) {
      return row.cells.size() > std::max<std::size_t>(header.cells.size(), 1);
    };
    const std::ptrdiff_t too_wide = std::ranges::count_if(rows, is_too_wide);
    return std::tuple(known_headings_in(header), header.cells.size(), header.cells.empty() ? too_wide : -too_wide);
  }
};

Sheet read_sheet(const std::string& text, char separator) {
  constexpr std::size_t most_title_rows = 20;
  Sheet sheet{.rows = csv_rows(text, separator)};
  for (CsvRow& row : sheet.rows) {
    for (std::string& cell : row.cells) cell = trim(cell);
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  }
  std::erase_if(sheet.rows, [](const CsvRow& row) { return row.cells.empty(); });
  const auto top = std::span(sheet.rows).first(std::min(sheet.rows.size(), most_title_rows));
  const auto header = std::ranges::max_element(top, {}, known_headings_in);
  if (header != top.end() && known_headings_in(*header) > 0) {
    sheet.header = *header;
    sheet.rows.erase(sheet.rows.begin(), sheet.rows.begin() + (header - top.begin()) + 1);
  }
  return sheet;
}

std::vector<std::size_t> naming_columns(const Strings& header) {
  if (header.empty()) return {0};
  if (const auto group = column_under(header, group_headings)) return {*group};
  const auto first = column_under(header, first_name_headings);
  const auto last = column_under(header, last_name_headings);
  if (first && last) return {*first, *last};
  if (const auto person = column_under(header, person_headings)) return {*person};
  return {first.value_or(last.value_or(0))};
}

Team team_of_row(const Strings& header, Strings cells, const std::vector<std::size_t>& naming) {
  if (header.empty() && cells.size() > 1)
    throw InputError("it has several columns, and none under the heading 'team' or 'name'");
  if (!header.empty() && cells.size() > header.size()) throw InputError("it has more cells than the header has");
  cells.resize(std::max(cells.size(), header.size()));
  Strings parts;
  for (const std::size_t column : naming) parts.push_back(cells[column]);
  Team team{checked_team_name(join(parts, " "))};
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (!header[column].empty() && naming != std::vector{column})
      team.details.emplace_back(printable(header[column]), printable(replace_all(cells[column], "\n", " ")));
  }
  return team;
}

void add_member(Team& team, const Team& member) {
  for (std::size_t i = 0; i < team.details.size(); ++i) {
    std::string& values = team.details[i].second;
    const std::string& value = member.details[i].second;
    if (!value.empty() && value != values) values += (values.empty() ? "" : "; ") + value;
  }
}

std::string text_of_roster(std::string_view bytes, const fs::path& file, const std::string& encoding) {
  try {
    return decode_as(bytes, encoding);
  } catch (const NotInEncoding& failure) {
    throw InputError(
        fmt::format("{}:{}: this is not {} text; save it as CSV UTF-8, or name its encoding, as in "
                    "--encoding windows-1252 or --encoding gbk",
                    file.string(), failure.line, encoding.empty() ? "UTF-8" : printable(encoding)));
  }
}

}  // namespace

std::string checked_team_name(std::string_view name) {
  constexpr std::size_t longest = 200;  // as a folder's name
  const std::string text(trim(name));
  const auto refuse = [&](const char* cause) {
    throw InputError(fmt::format("'{}' cannot name a team: {}", shorten(printable(text), 80), cause));
  };
  if (text.empty()) refuse("it is empty");
  if (printable(text) != text) refuse("it holds a control character, or is not UTF-8");
  if (text.size() > longest || path_component(text).size() > longest) refuse("it is longer than 200 bytes");
  if (folded(text) == reference_team) refuse("that is the default implementation's name");
  return text;
}

std::vector<Team> parse_roster(std::string_view bytes, const fs::path& file, const std::string& encoding) {
  if (bytes.starts_with("PK\3\4")) throw InputError(file.string() + " is a workbook; save it as CSV");
  std::string text = text_of_roster(bytes, file, encoding);
  if (lowercase(text.substr(0, 4)) == "sep=") text.erase(0, text.find_first_of("\r\n"));
  Sheet sheet = read_sheet(text, ',');
  for (const char separator : {';', '\t', '|'}) {
    if (Sheet other = read_sheet(text, separator); other.fitness() > sheet.fitness()) sheet = std::move(other);
  }
  const Strings& header = sheet.header.cells;
  const std::vector<std::size_t> naming = naming_columns(header);
  const bool has_groups = column_under(header, group_headings).has_value();

  std::vector<Team> teams;
  std::map<std::string, std::pair<std::size_t, int>> seen;  // by folded name: its place in `teams`, and its line
  for (const CsvRow& row : sheet.rows) {
    if (row.cells == header) continue;
    try {
      if (row.has_open_quote) throw InputError("a quotation mark is never closed");
      Team team = team_of_row(header, row.cells, naming);
      const auto [earlier, is_new] = seen.try_emplace(folded(team.name), teams.size(), row.line);
      if (is_new) {
        teams.push_back(std::move(team));
      } else if (has_groups || teams[earlier->second.first].details == team.details) {
        add_member(teams[earlier->second.first], team);
      } else {
        throw InputError(fmt::format("'{}' is also on line {}; tell the two apart in a column 'team'", team.name,
                                     earlier->second.second));
      }
    } catch (const InputError& cause) {
      throw InputError(fmt::format("{}:{}: {}", file.string(), row.line, cause.what()));
    }
  }
  if (teams.empty()) throw InputError(file.string() + " lists no team");
  return teams;
}

}  // namespace opjudge::service
