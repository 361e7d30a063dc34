// When and how often teams may submit to a served contest.
#include "harness/contest/participation.hpp"

#include "base/moment.hpp"

namespace opjudge {
namespace {

std::string read_timestamp(const YamlNode& node) { return format_timestamp(node.parse(parse_moment)); }

std::size_t read_quota(const YamlNode& node) {
  const std::int64_t count = node.parse(parse_count);
  if (count < 1) node.fail("'" + node.key + "' must be at least 1; leave it out for no limit");
  return static_cast<std::size_t>(count);
}

}  // namespace

void read_participation(const YamlNode& root, Participation& terms) {
  ContestTimes& times = terms.times;
  for (const auto& [key, timestamp] :
       {std::pair{"opens", &times.opens}, {"deadline", &times.deadline}, {"freeze", &times.freeze}}) {
    const YamlNode* node = root.find(key);
    if (node != nullptr) *timestamp = node->kind == YamlNode::Kind::null ? "" : read_timestamp(*node);
  }
  if (!times.deadline.empty() && times.deadline <= times.opens)
    root.at(root.find("deadline") != nullptr ? "deadline" : "opens").fail("the deadline is not later than 'opens'");
  if (const YamlNode* extensions = root.find("extensions")) {
    for (const YamlNode& node : extensions->entries()) {
      const Extension extension{folded(printable(node.key)), read_timestamp(node)};
      std::erase_if(times.extensions, [&](const Extension& earlier) { return earlier.team == extension.team; });
      times.extensions.push_back(extension);
    }
  }
  if (const YamlNode* quota = root.find("quota")) {
    quota->allow_keys({"per_day", "queued"});
    if (const YamlNode* per_day = quota->find("per_day")) terms.per_day = read_quota(*per_day);
    if (const YamlNode* queued = quota->find("queued")) terms.queued = read_quota(*queued);
  }
}

}  // namespace opjudge
