// Reads a roster.
#include "service/store/roster.hpp"

#include <fmt/format.h>

#include <map>
#include <regex>
#include <set>
#include <span>

#include "base/csv.hpp"
#include "base/errors.hpp"
#include "scoring/entry/entry.hpp"
#include "service/store/roster_columns.hpp"

namespace opjudge::service {
namespace {

std::ptrdiff_t known_headings_in(const CsvRow& row) { return std::ranges::count_if(row.cells, is_known_heading); }

// Any run of spaces, no-break ones too, becomes one.
std::string with_plain_spaces(const std::string& cell) {
  Strings words =
      split(replace_all(replace_all(replace_all(cell, "\xC2\xA0", " "), "\xE3\x80\x80", " "), "\n", " "), ' ');
  std::erase(words, "");
  return std::string(trim(join(words, " ")));
}

// In a plain list of names, one may be "Team". Above a header there is only a title: one row of several words, or
// rows that an empty one sets off, unless they are several single words.
bool is_name_in_list(std::span<const CsvRow> rows, std::size_t place) {
  if (place == 0 || std::ranges::any_of(rows, [](const CsvRow& row) { return row.cells.size() > 1; })) return false;
  const bool is_set_off = rows[place].line > rows[place - 1].line + 1;
  const bool has_phrase =
      std::ranges::any_of(rows.first(place), [](const CsvRow& row) { return contains(row.cells[0], " "); });
  const bool is_title = place == 1 ? is_set_off || has_phrase : is_set_off && has_phrase;
  return !is_title;
}

struct Sheet {
  CsvRow header;  // with no cells if there is none
  std::vector<CsvRow> rows;
  Strings title;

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
    for (std::string& cell : row.cells) cell = with_plain_spaces(cell);
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  }
  std::erase_if(sheet.rows, [](const CsvRow& row) { return row.cells.empty(); });
  const auto top = std::span(sheet.rows).first(std::min(sheet.rows.size(), most_title_rows));
  const auto header = std::ranges::max_element(top, {}, known_headings_in);
  if (header != top.end() && known_headings_in(*header) > 0 &&
      !is_name_in_list(sheet.rows, static_cast<std::size_t>(header - top.begin()))) {
    sheet.header = *header;
    for (const CsvRow& row : std::ranges::subrange(top.begin(), header))
      sheet.title.push_back(printable(row.cells[0]));
    sheet.rows.erase(sheet.rows.begin(), sheet.rows.begin() + (header - top.begin()) + 1);
  }
  return sheet;
}

// A heading that comes again gets a number.
Strings distinct_headings(Strings header) {
  std::map<std::string, int> seen;
  for (std::string& heading : header) {
    if (const int count = ++seen[heading]; count > 1 && !heading.empty()) heading += " " + std::to_string(count);
  }
  return header;
}

// Under its header, Canvas's grade book has rows that are nobody's.
bool is_note_of_grade_book(const Strings& header, const CsvRow& row) {
  if (header.size() < 2 || header[0] != "Student" || header[1] != "ID") return false;
  return row.cells[0].empty() || row.cells[0] == "Points Possible" || row.cells[0] == "Student, Test";
}

// Its other cells are numbers, unlike those of a student whose name is Sum.
bool is_row_of_totals(const CsvRow& row) {
  const auto has_words = [](const std::string& cell) {
    return cell.find_first_not_of("0123456789.,% ") != cell.npos;
  };
  if (std::any_of(row.cells.begin() + 1, row.cells.end(), has_words)) return false;
  static const std::regex label("((grand )?totals?|sum|summe|gesamt|(gesamt)?ergebnis|合计|总计)(( \\w+)?:.*)?");
  return row.cells[0].size() < 40 && std::regex_match(lowercase(row.cells[0]), label);
}

// A spreadsheet saves a long number as it shows it.
void require_whole_ids(const Columns& member) {
  static const std::regex rounded(R"(\d([.,]\d+)?e\+\d+)");
  for (const auto& [kind, id] : ids_of(member)) {
    if (id.size() < 32 && std::regex_match(id, rounded))
      throw InputError(
          fmt::format("the id '{}' has lost its digits; format its column as text, and save it again", id));
  }
}

// A spreadsheet saves merged cells as one name with empty cells under it. Where names are repeated too, an empty
// cell is a person with no team. Returns how many it has filled.
std::size_t fill_merged_cells(std::vector<CsvRow>& rows, std::size_t column) {
  std::set<std::string> names;
  for (CsvRow& row : rows) {
    if (row.cells.size() <= column) row.cells.resize(column + 1);
    if (!row.cells[column].empty() && !names.insert(folded(row.cells[column])).second) return 0;
  }
  std::size_t filled = 0;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (!rows[i].cells[column].empty()) continue;
    rows[i].cells[column] = rows[i - 1].cells[column];
    ++filled;
  }
  return filled;
}

Team team_of_row(const Strings& header, Strings cells, const std::vector<std::size_t>& naming, bool is_group) {
  if (header.empty() && cells.size() > 1)
    throw InputError("it has several columns, and none under the heading 'team' or 'name'; give one that heading");
  if (!header.empty() && cells.size() > header.size()) throw InputError("it has more cells than the header has");
  cells.resize(std::max(cells.size(), header.size()));
  Strings parts;
  for (const std::size_t column : naming) parts.push_back(cells[column]);
  if (is_group && means_no_group(parts.front()))
    throw InputError(fmt::format("it has no team under '{}'; give it one, or delete the row",
                                 printable(header[naming.front()])));
  Team team{checked_team_name(join(parts, " "))};
  Columns& member = team.members.emplace_back();
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (header[column].empty()) continue;
    const bool names_team = naming == std::vector{column};
    if (!names_team) team.details.emplace_back(printable(header[column]), printable(cells[column]));
    if (!names_team || !is_group) member.emplace_back(printable(header[column]), printable(cells[column]));
  }
  member = with_grade_book_ids(std::move(member));
  if (is_group) team.members = people_in_row(member);
  std::ranges::for_each(team.members, require_whole_ids);
  return team;
}

// Moodle lists all of a person's groups in one cell. Under another heading a comma may be part of a name, unless
// what stands beside it is a team too.
bool names_several_groups(const std::string& cell, const std::string& heading, const std::set<std::string>& cells) {
  const Strings parts = split(replace_all(cell, ";", ","), ',');
  const auto is_team = [&](const std::string& part) { return cells.contains(folded(trim(part))); };
  return parts.size() > 1 && (is_heading_of_several_groups(heading) || std::ranges::any_of(parts, is_team));
}

// Where each person is a team, those of one name get their ids after it.
void tell_namesakes_apart(std::vector<Team>& people) {
  std::map<std::string, std::set<Columns>> ids_by_name;
  for (const Team& person : people) ids_by_name[folded(person.name)].insert(ids_of(person.members.front()));
  for (Team& person : people) {
    const Columns ids = ids_of(person.members.front());
    if (ids_by_name.at(folded(person.name)).size() > 1 && !ids.empty())
      person.name += " (" + ids.front().second + ")";
  }
}

// Only an id shows that two rows are one person. `teams` has one for each of the rows.
void require_one_team_each(const std::vector<Team>& teams, const std::vector<CsvRow>& rows, const fs::path& file) {
  std::map<std::pair<std::string, Columns>, std::size_t> first_rows;  // by name and ids
  for (std::size_t i = 0; i < teams.size(); ++i) {
    for (const Columns& member : teams[i].members) {
      const Columns ids = ids_of(member);
      if (ids.empty()) continue;
      const std::size_t first = first_rows.try_emplace({folded(name_of_person(member)), ids}, i).first->second;
      if (folded(teams[first].name) != folded(teams[i].name))
        throw InputError(fmt::format("{}:{}: {} is also in '{}' on line {}, and a person can be in only one team",
                                     file.string(), rows[i].line, describe_person(member), teams[first].name,
                                     rows[first].line));
    }
  }
}

void add_member(Team& team, const Team& member) {
  if (std::ranges::count(team.members, member.members.front()) > 0) return;
  std::ranges::copy(member.members, std::back_inserter(team.members));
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
  if (folded(text) == reference_team) refuse("that name is reserved for the reference");
  return text;
}

Roster parse_roster(std::string_view bytes, const fs::path& file, const std::string& encoding) {
  if (bytes.starts_with("PK\3\4")) throw InputError(file.string() + " is a workbook; save it as CSV");
  std::string text = text_of_roster(bytes, file, encoding);
  if (lowercase(text.substr(0, 4)) == "sep=") text.erase(0, text.find_first_of("\r\n"));
  Sheet sheet = read_sheet(text, ',');
  for (const char separator : {';', '\t', '|'}) {
    if (Sheet other = read_sheet(text, separator); other.fitness() > sheet.fitness()) sheet = std::move(other);
  }
  const Strings header = distinct_headings(sheet.header.cells);
  const std::vector<std::size_t> naming = naming_columns(header);
  const bool has_groups = group_column(header).has_value();
  std::erase_if(sheet.rows, [&](const CsvRow& row) {
    return row.cells == sheet.header.cells || is_note_of_grade_book(header, row);
  });
  Roster roster{.title = sheet.title};
  if (header.size() > 1 && sheet.rows.size() > 1 && is_row_of_totals(sheet.rows.back())) {
    roster.totals = printable(join(sheet.rows.back().cells));
    sheet.rows.pop_back();
  }
  if (has_groups && !is_heading_of_course_system(header[naming.front()]))
    roster.merged_rows = fill_merged_cells(sheet.rows, naming.front());
  const auto mistake_in = [&](const CsvRow& row, const std::string& cause) {
    return InputError(fmt::format("{}:{}: {}", file.string(), row.line, cause));
  };

  std::vector<Team> of_rows;
  for (const CsvRow& row : sheet.rows) {
    try {
      if (row.has_open_quote) throw InputError("a quotation mark is never closed");
      of_rows.push_back(team_of_row(header, row.cells, naming, has_groups));
    } catch (const InputError& cause) {
      throw mistake_in(row, cause.what());
    }
  }
  if (has_groups) {
    require_one_team_each(of_rows, sheet.rows, file);
  } else {
    tell_namesakes_apart(of_rows);
  }
  std::set<std::string> names;
  for (const Team& team : of_rows) names.insert(folded(team.name));

  std::map<std::string, std::pair<std::size_t, int>>
      seen;  // by folded name: its place among the teams, and its line
  for (std::size_t i = 0; i < of_rows.size(); ++i) {
    const Team& team = of_rows[i];
    if (has_groups && names_several_groups(team.name, header[naming.front()], names))
      throw mistake_in(
          sheet.rows[i],
          fmt::format("'{}' is several groups, and a person can be in only one team; leave that one in "
                      "the cell, or if this is one name, head the column 'team'",
                      team.name));
    const auto [earlier, is_new] = seen.try_emplace(folded(team.name), roster.teams.size(), sheet.rows[i].line);
    const auto [place, line] = earlier->second;
    if (is_new) {
      roster.teams.push_back(team);
    } else if (has_groups) {
      add_member(roster.teams[place], team);
      roster.has_unknown_members |= !team.details.empty() && describe_person(team.members.front()).empty();
    } else if (roster.teams[place].details != team.details) {
      throw mistake_in(
          sheet.rows[i],
          fmt::format("'{}' is also on line {}; tell the two apart in a column 'id' or 'team'", team.name, line));
    }
  }
  if (roster.teams.empty()) throw InputError(file.string() + " lists no team");
  for (const std::size_t column : naming) {
    if (!header.empty()) roster.naming_headings.push_back(printable(header[column]));
  }
  return roster;
}

}  // namespace opjudge::service
