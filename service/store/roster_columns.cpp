// What the headings of a roster mean.
#include "service/store/roster_columns.hpp"

#include <regex>

namespace opjudge::service {
namespace {

// Headings are compared in lower case and without spaces or signs. In each list, the first that a roster has
// counts.
const Strings group_headings{"team",   "teamname", "teams",    "group",   "groupname", "groups",
                             "gruppe", "gruppen",  "groupe",   "groupes", "grupo",     "grupos",
                             "grupa",  "grupy",    "グループ", "队伍",    "队名",      "小组"};
const Strings name_headings{"name", "fullname", "studentname", "student", "姓名", "member", "teammember"};
const Strings first_name_headings{"firstname", "givenname", "vorname", "prénom", "nombre", "imię", "名"};
const Strings last_name_headings{"lastname", "surname",   "familyname", "nachname", "nomdefamille",
                                 "nom",      "apellidos", "nazwisko",   "姓"};
const Strings login_headings{"username", "user", "login", "email", "emailaddress", "studentid", "id", "学号"};
const Strings id_headings{"sisuserid",
                          "studentid",
                          "studentnumber",
                          "idnumber",
                          "idnummer",
                          "matrikelnummer",
                          "numérod’identification",
                          "númerodeid",
                          "numerid",
                          "idナンバ",
                          "orgdefinedid",
                          "sid",
                          "学号",
                          "canvasuserid",
                          "userid",
                          "sisloginid",
                          "loginid",
                          "username",
                          "user",
                          "login",
                          "email",
                          "id"};

std::string plain_heading(const std::string& cell) {
  std::string text = lowercase(cell);
  std::erase_if(text, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return text;
}

bool is_other_group_heading(const std::string& cell) {
  static const std::regex pattern(
      "(whatis|enter)?(your)?(project|lab|assignment|homework|partner|student|work)?(team|group|pair)s?"
      "(name|id|code|number|no|nr)?");
  const std::string heading = plain_heading(cell);
  return heading.size() < 32 && std::regex_match(heading, pattern);
}

// As in "Team (homework 2)". With only a number there, it is an assignment in Canvas's grade book.
bool is_group_heading_with_remark(const std::string& cell) {
  const std::size_t remark = cell.find('(');
  return remark != std::string::npos && cell.find_first_not_of("(0123456789)", remark) != std::string::npos &&
         is_other_group_heading(cell.substr(0, remark));
}

std::optional<std::size_t> column_under(const Strings& header, const Strings& headings) {
  Strings plain(header.size());
  std::ranges::transform(header, plain.begin(), plain_heading);
  for (const std::string& heading : headings) {
    const auto found = std::ranges::find(plain, heading);
    if (found != plain.end()) return static_cast<std::size_t>(found - plain.begin());
  }
  return std::nullopt;
}

std::vector<std::size_t> name_columns(const Strings& header) {
  const auto first = column_under(header, first_name_headings);
  const auto last = column_under(header, last_name_headings);
  if (first && last) return {*first, *last};
  if (const auto name = column_under(header, name_headings)) return {*name};
  return {};
}

}  // namespace

bool is_known_heading(const std::string& cell) {
  const std::array lists{&group_headings,     &name_headings,  &first_name_headings,
                         &last_name_headings, &login_headings, &id_headings};
  return std::ranges::any_of(
             lists, [heading = plain_heading(cell)](const Strings* known) { return contains(*known, heading); }) ||
         is_other_group_heading(cell);
}

std::optional<std::size_t> group_column(const Strings& header) {
  if (const auto usual = column_under(header, group_headings)) return usual;
  auto other = std::ranges::find_if(header, is_other_group_heading);
  if (other == header.end()) other = std::ranges::find_if(header, is_group_heading_with_remark);
  if (other == header.end()) return std::nullopt;
  return static_cast<std::size_t>(other - header.begin());
}

std::vector<std::size_t> naming_columns(const Strings& header) {
  if (const auto group = group_column(header)) return {*group};
  if (std::vector<std::size_t> name = name_columns(header); !name.empty()) return name;
  for (const Strings* headings : {&login_headings, &id_headings, &first_name_headings, &last_name_headings}) {
    if (const auto column = column_under(header, *headings)) return {*column};
  }
  return {0};
}

bool is_heading_of_course_system(const std::string& heading) {
  return heading == "group_name" || is_heading_of_several_groups(heading);
}

bool is_heading_of_several_groups(const std::string& heading) {
  const std::string plain = plain_heading(heading);
  return plain.ends_with("groups") || contains(Strings{"gruppen", "groupes", "grupos", "grupy"}, plain);
}

bool means_no_group(const std::string& cell) {
  return contains(Strings{"", "-", "?", "n/a", "#n/a", "#nv", "#n/d", "#ref!", "none", "unassigned"},
                  lowercase(cell)) ||
         contains(Strings{"nogroup", "nogroups", "notinagroup", "defaultgroup", "keinegruppe", "keinegruppen",
                          "aucungroupe", "singrupo", "nohaygrupos"},
                  plain_heading(cell));
}

Columns with_grade_book_ids(Columns row) {
  const auto cell_under = [&](const char* heading) {
    return std::ranges::find(row, heading, &Columns::value_type::first);
  };
  if (cell_under("canvas_user_id") == row.end()) return row;
  Columns first;
  for (const auto& [in_groups, in_grade_book] : {std::pair{"name", "Student"},
                                                 {"canvas_user_id", "ID"},
                                                 {"user_id", "SIS User ID"},
                                                 {"login_id", "SIS Login ID"},
                                                 {"sections", "Section"}}) {
    const auto cell = cell_under(in_groups);
    first.emplace_back(in_grade_book, cell != row.end() ? cell->second : "");
  }
  row.insert(row.begin(), first.begin(), first.end());
  return row;
}

std::vector<Columns> people_in_row(const Columns& row) {
  static const std::regex numbered(R"((.{1,30}?) ?#?(\d)\b ?(.{0,30}))");
  std::map<std::string, Columns> by_number;
  Columns shared;
  for (const auto& [heading, value] : row) {
    std::smatch parts;
    const bool is_numbered = std::regex_match(heading, parts, numbered);
    // What is left of "Email 2" is "Email", and of "Student 2 email" it is "email".
    const std::string kind = is_numbered ? parts.str(parts.length(3) > 0 ? 3 : 1) : "";
    if (is_known_heading(kind)) {
      by_number[parts.str(2)].emplace_back(kind, value);
    } else {
      shared.emplace_back(heading, value);
    }
  }
  if (!by_number.contains("1") || !name_of_person(shared).empty()) return {row};
  if (!ids_of(shared).empty() && name_of_person(by_number.at("1")).empty()) return {row};
  // A form adds the address of whoever filled it in.
  std::erase_if(shared, [](const Columns::value_type& cell) { return !ids_of({cell}).empty(); });
  std::vector<Columns> people;
  for (auto& [number, person] : by_number) {
    std::ranges::copy(shared, std::back_inserter(person));
    if (!describe_person(person).empty()) people.push_back(std::move(person));
  }
  return people.empty() ? std::vector<Columns>{row} : people;
}

Columns ids_of(const Columns& row) {
  std::map<std::string, std::string> by_kind;
  for (const auto& [heading, value] : row) {
    const std::string kind = plain_heading(heading);
    if (!value.empty()) by_kind[kind == "emailaddress" || kind == "emailadresse" ? "email" : kind] = folded(value);
  }
  Columns ids;
  for (const std::string& kind : id_headings) {
    if (by_kind.contains(kind)) ids.emplace_back(kind, by_kind.at(kind));
  }
  return ids;
}

std::string name_of_person(const Columns& row) {
  Strings header(row.size());
  std::ranges::transform(row, header.begin(), &Columns::value_type::first);
  Strings parts;
  for (const std::size_t column : name_columns(header)) parts.push_back(row[column].second);
  return std::string(trim(join(parts, " ")));
}

std::string describe_person(const Columns& row) {
  const std::string name = name_of_person(row);
  const Columns ids = ids_of(row);
  return name.empty() && !ids.empty() ? ids.front().second : name;
}

}  // namespace opjudge::service
