// When and how often teams may submit to a served contest.
#include "harness/contest/participation.hpp"

#include "base/moment.hpp"
#include "base/quantity.hpp"

namespace opjudge {
namespace {

std::string read_timestamp(const YamlNode& node) { return format_timestamp(node.parse(parse_moment)); }

std::size_t read_quota(const YamlNode& node) {
  const std::int64_t count = node.parse(parse_count);
  if (count < 1) node.fail("'" + node.key + "' must be at least 1; leave it out for no limit");
  return static_cast<std::size_t>(count);
}

void read_time(const YamlNode& map, const char* key, std::string& timestamp) {
  const YamlNode* node = map.find(key);
  if (node != nullptr) timestamp = node->kind == YamlNode::Kind::null ? "" : read_timestamp(*node);
}

void read_extensions(const YamlNode& map, std::vector<Extension>& extensions) {
  const YamlNode* listed = map.find("extensions");
  if (listed == nullptr) return;
  for (const YamlNode& node : listed->entries()) {
    const Extension extension{folded(printable(node.key)), read_timestamp(node)};
    std::erase_if(extensions, [&](const Extension& earlier) { return earlier.team == extension.team; });
    extensions.push_back(extension);
  }
}

void read_late_terms(const YamlNode& late, OperatorTimes& own) {
  own.late_until.clear();
  if (late.kind == YamlNode::Kind::null) return;
  late.allow_keys({"until", "per_day"});
  own.late_until = read_timestamp(late.at("until"));
  own.penalty_per_day = late.find("per_day") != nullptr ? late.at("per_day").parse(parse_share) : 0;
  if (own.penalty_per_day > 1) late.at("per_day").fail("'per_day' is a share of the grade, as in 10%");
}

}  // namespace

void read_participation(const YamlNode& root, Participation& terms) {
  ContestTimes& times = terms.times;
  read_time(root, "opens", times.opens);
  read_time(root, "deadline", times.deadline);
  read_time(root, "freeze", times.freeze);
  if (!times.deadline.empty() && times.deadline <= times.opens)
    root.at(root.find("deadline") != nullptr ? "deadline" : "opens").fail("the deadline is not later than 'opens'");
  read_extensions(root, times.extensions);
  if (const YamlNode* board = root.find("board"))
    terms.board = enum_named<BoardAccess>(board->choice("kind of board", enum_names<BoardAccess>())).value();
  if (const YamlNode* quota = root.find("quota")) {
    quota->allow_keys({"per_day", "queued"});
    if (const YamlNode* per_day = quota->find("per_day")) terms.per_day = read_quota(*per_day);
    if (const YamlNode* queued = quota->find("queued")) terms.queued = read_quota(*queued);
  }
}

void read_operator_times(const YamlNode& map, const std::string& operator_name, ContestTimes& times) {
  const std::array keys{"opens", "deadline", "extensions", "late"};
  if (std::ranges::none_of(keys, [&](const char* key) { return map.find(key) != nullptr; })) return;
  const auto known = std::ranges::find(times.of_operators, operator_name, &OperatorTimes::operator_name);
  OperatorTimes& own =
      known != times.of_operators.end() ? *known : times.of_operators.emplace_back(OperatorTimes{operator_name});
  read_time(map, "opens", own.opens);
  read_time(map, "deadline", own.deadline);
  read_extensions(map, own.extensions);
  if (const YamlNode* late = map.find("late")) read_late_terms(*late, own);

  const Window usual = times.window_of("", operator_name);
  if (usual.deadline.empty()) {
    if (!own.late_until.empty() || !own.extensions.empty()) map.fail("'late' and 'extensions' need a 'deadline'");
  } else if (usual.deadline <= usual.opens) {
    map.fail("the deadline is not later than 'opens'");
  } else if (!own.late_until.empty() && own.late_until <= usual.deadline) {
    map.fail("'until' under 'late' is not later than the deadline");
  }
}

}  // namespace opjudge
