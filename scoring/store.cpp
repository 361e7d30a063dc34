// Entries on disk.
#include "scoring/store.hpp"

#include <nlohmann/json.hpp>

#include "base/quantity.hpp"
#include "base/yaml_input.hpp"

namespace opjudge {
namespace {

constexpr YamlBounds entry_bounds{.bytes = std::size_t{16} << 20U, .depth = 8, .nodes = 2'000'000};

double number(const YamlNode& node) { return node.parse(parse_number); }

double positive(const YamlNode& node) {
  const double value = number(node);
  if (value <= 0) node.fail("'" + node.key + "' must be above zero");
  return value;
}

Ruling read_ruling(const YamlNode& node) {
  const YamlNode& name = node.at("verdict");
  const std::optional<Verdict> verdict = verdict_named(name.scalar());
  if (!verdict) name.fail(unknown_name("verdict", name.text, Strings(verdict_names.begin(), verdict_names.end())));
  return {*verdict, node.at("reason").scalar()};
}

// A case's parameters are the keys before `dataset`.
Case read_case(const YamlNode& node) {
  Case subject{{}, node.at("dataset").scalar()};
  for (const YamlNode& field : node.entries()) {
    if (field.key == "dataset") break;
    subject.parameters.push_back(field.quoted ? Parameter{field.key, 0, field.scalar()}
                                              : Parameter{field.key, field.parse(parse_count), ""});
  }
  return subject;
}

CaseResult read_result(const YamlNode& node) {
  const YamlNode& reference = node.at("reference_us");
  const auto optional = [&](const char* key) { return node.find(key) != nullptr ? number(node.at(key)) : 0; };
  return {.subject = read_case(node),
          .time_us = positive(node.at("time_us")),
          .reference_us = reference.kind == YamlNode::Kind::null ? 0 : number(reference),
          .floor_us = positive(node.at("floor_us")),
          .throughput = positive(node.at("throughput")),
          .samples = static_cast<int>(node.at("samples").parse(parse_count)),
          .noise = number(node.at("noise")),
          .tolerance_used = optional("tolerance_used"),
          .second_clock_us = optional("second_clock_us")};
}

VariantResult read_variant(const YamlNode& node) {
  VariantResult variant{.variant = node.at("variant").scalar(), .ruling = read_ruling(node)};
  for (const YamlNode* result : node.at("cases").items()) variant.cases.push_back(read_result(*result));
  if (const YamlNode* skipped = node.find("skipped_cases")) variant.skipped_cases = skipped->scalars();
  if (const YamlNode* failed = node.find("failed_case")) variant.failed_case = failed->scalar();
  return variant;
}

void read_provenance(const YamlNode& root, Entry& entry) {
  const YamlNode& source = root.at("source");
  if (source.find("digest") == nullptr) return;
  entry.path = source.at("path").scalar();
  entry.digest = source.at("digest").scalar();
  entry.likeness = source.at("likeness").scalar();
  entry.marks = root.at("marks").scalars();
  for (const auto& [key, field] : provenance_fields) {
    if (const YamlNode* value = root.at("provenance").find(key)) entry.provenance.*field = value->scalar();
  }
  entry.seconds = number(root.at("seconds"));
  if (const YamlNode* tried = root.find("also_tried")) entry.also_tried = tried->scalar();
  entry.fingerprint = root.at("fingerprint").scalar();
}

}  // namespace

fs::path entry_path(const fs::path& results, const Entry& entry) {
  return results / "entries" / path_component(entry.device) / path_component(entry.team) /
         (path_component(entry.operator_name) + ".yaml");
}

void write_entry(const fs::path& path, const Entry& entry) { write_atomically(path, to_yaml(to_document(entry))); }

Entry read_entry(const fs::path& path) {
  const YamlNode root = load_yaml(path, entry_bounds);
  if (const YamlNode& format = root.at("format"); format.scalar() != "1") {
    format.fail("this entry has format " + format.text + ", and this opjudge reads format 1");
  }
  const auto text = [&](const char* key) { return root.at(key).scalar(); };
  Entry entry{.team = text("team"),
              .operator_name = text("operator"),
              .backend = text("backend"),
              .device = text("device"),
              .unit = text("unit"),
              .file = root.at("source").at("file").scalar(),
              .sha256 = root.at("source").at("sha256").scalar(),
              .implementation = text("implementation"),
              .rules = text("rules"),
              .seed = text("seed"),
              .timing = text("timing"),
              .ruling = read_ruling(root),
              .warnings = root.at("warnings").scalars()};
  const auto peak = [&](const char* key) {
    return static_cast<std::uint64_t>(root.at("peak_memory").at(key).parse(parse_count));
  };
  entry.usage = {root.at("confinement").scalars(), peak("host_bytes"), peak("device_bytes")};
  for (const YamlNode* variant : root.at("variants").items()) entry.variants.push_back(read_variant(*variant));
  read_provenance(root, entry);
  return entry;
}

}  // namespace opjudge
