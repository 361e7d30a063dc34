// Reads a results folder.
#include "scoring/record/record_reader.hpp"

#include <dirent.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/own_yaml.hpp"
#include "base/parallel.hpp"
#include "base/serialize.hpp"
#include "base/sha256.hpp"
#include "scoring/record/file_index.hpp"
#include "scoring/record/paths.hpp"

namespace opjudge {
namespace {

// In order, without the hidden ones. It takes strings, which for many small folders are much quicker than paths.
Strings names_in(const std::string& folder) {
  Strings names;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  for (const dirent* child = nullptr; listing && (child = readdir(listing.get())) != nullptr;) {
    if (child->d_name[0] != '.') names.emplace_back(child->d_name);
  }
  std::ranges::sort(names);
  return names;
}

constexpr std::string_view yaml_extension = ".yaml";

std::string without_extension(const std::string& name) { return name.substr(0, name.rfind('.')); }

template <class Stored>
Stored parse_record(const YamlNode& root) {
  if (root.at("format").scalar() != "1") root.at("format").fail("this opjudge reads format 1");
  Stored stored;
  read_fields(root, stored);
  return stored;
}

// A judging that was taken in from entries/ has a name that the first release never gave, and was not pruned.
void imply_withdrawals(StoredHistory& history) {
  std::map<std::string, std::string> last_judged;  // by back end
  for (const JudgingSummary& judging : history.judgings) last_judged[judging.backend()] = judging.judged_at;
  for (const auto& [backend, time] : last_judged) {
    const bool pruned = std::ranges::all_of(history.judgings, [&, &backend = backend](const JudgingSummary& one) {
      return one.backend() != backend ||
             (one.of_first_release && one.file != record_path::judging(one) &&
              !history.entry_files.contains(record_path::entry(one.device, history.team, history.operator_name)));
    });
    const SubmissionRecord* latest = history.latest_for(backend);
    if (pruned && latest != nullptr && latest->submitted_at <= time)
      history.implied_withdrawals.push_back({.team = history.team,
                                             .operator_name = history.operator_name,
                                             .submitted_at = time,
                                             .backends = {backend},
                                             .withdrawal = true});
  }
  if (history.implied_withdrawals.empty()) return;
  std::ranges::copy(history.implied_withdrawals, std::back_inserter(history.submissions));
  history.complete();
}

void pass_requests_to_earlier_judgings(TeamHistory& history) {
  std::set<std::string> devices;
  for (JudgingSummary& judging : std::views::reverse(history.judgings)) {
    if (judging.asked_again) devices.insert(judging.device);
    judging.asked_again = devices.contains(judging.device);
  }
}

// A submission's file is named for its id.
void find_lost_submissions(StoredHistory& history) {
  for (std::size_t i = 0; i < history.damaged_files.size(); ++i) {
    const std::string& file = history.damaged_files[i];
    const auto is_in_file = [&](const SubmissionRecord& known) { return contains(file, known.id()); };
    if (file.starts_with("submitted/") && std::ranges::none_of(history.submissions, is_in_file))
      history.lost_submissions.push_back(history.complaints[i]);
  }
}

}  // namespace

RecordReader::RecordReader(fs::path path)
    : path_(std::move(path)),
      index_(std::make_shared<FileIndex>(path_, packing::layout_of<Entry>() + packing::layout_of<JudgingSummary>() +
                                                    packing::layout_of<Remeasurement>())) {}

void RecordReader::save_index() const { index_->save(); }

// Another process may have replaced the copy since its history was read.
Entry RecordReader::entry(const JudgingSummary& summary, const std::string& copy) const {
  if (copy.empty() || copy == summary.file) return entry_in(summary.file);
  try {
    Entry entry = entry_in(copy);
    if (entry.provenance.judged_at == summary.judged_at && entry.seed == summary.seed) return entry;
  } catch (const InputError&) {
    return entry_in(summary.file);
  }
  return entry_in(summary.file);
}

Entry RecordReader::entry_in(const std::string& file) const {
  return index_->load<Entry>('e', file, [&](const std::string& bytes) { return parse_entry(bytes, path_ / file); });
}

Judging RecordReader::judging(const JudgingSummary& summary) const {
  Judging judging{read_entry(path_ / summary.file)};
  for (const auto& [extension, log] : log_files)
    judging.*log = read_if_present((path_ / summary.file).replace_extension(extension));
  return judging;
}

void RecordReader::read_judging(const std::string& file, StoredHistory& history) const {
  const bool is_entry = file.starts_with("entries/");
  if (is_entry) history.entry_files[file] = "";
  JudgingSummary judging = index_->load<JudgingSummary>('j', file, [&](const std::string& bytes) {
    const Entry parsed = is_entry ? entry_in(file) : parse_entry(bytes, path_ / file);
    const fs::path place = is_entry ? record_path::entry(parsed)
                                    : record_path::judgings(parsed.device, parsed.team, parsed.operator_name) /
                                          fs::path(file).filename();
    if (place != file)
      throw InputError((path_ / file).string() + ": it holds the entry that belongs in " +
                       (path_ / place).string());
    JudgingSummary summary = summarize(parsed);
    summary.file = file;
    summary.file_sha256 = sha256_hex(bytes);
    return summary;
  });
  history.team = judging.submission.team;
  history.operator_name = judging.submission.operator_name;
  if (is_entry) history.entry_files[file] = judging.file_sha256;
  if (!is_entry || std::ranges::none_of(history.judgings, [&](const JudgingSummary& known) {
        return known.is_same_judging(judging);
      }))
    history.judgings.push_back(std::move(judging));
}

void RecordReader::read_submission(const std::string& file, StoredHistory& history) const {
  history.submissions.push_back(index_->load<SubmissionRecord>('s', file, [&](const std::string& bytes) {
    const YamlNode root = parse_own_yaml(bytes, path_ / file);
    auto submission = parse_record<SubmissionRecord>(root);
    if (record_path::submissions(submission.team, submission.operator_name) != fs::path(file).parent_path())
      root.at("team").fail("this submission belongs in another team's or operator's folder");
    root.at("source").at("likeness");  // its last key, which a file that was cut short lacks
    return submission;
  }));
  history.team = history.submissions.back().team;
  history.operator_name = history.submissions.back().operator_name;
}

StoredHistory RecordReader::read_history(const std::string& team_folder, const std::string& operator_folder,
                                         const Strings& device_folders) const {
  StoredHistory history;
  const std::string root = path_.native() + "/";
  const auto read = [&](auto reader, const std::string& file) {
    try {
      (this->*reader)(file, history);
    } catch (const InputError& damage) {
      history.damaged_files.push_back(file);
      history.complaints.emplace_back(damage.what());
    }
  };
  const std::string own = "/" + team_folder + "/" + operator_folder;
  const Strings submitted = names_in(root + "submitted" + own);
  for (const std::string& name : submitted) {
    const std::size_t known = history.submissions.size();
    if (name.ends_with(yaml_extension)) read(&RecordReader::read_submission, "submitted" + own + "/" + name);
    const std::string deletion = without_extension(name).append(record_path::deletion_extension);
    if (history.submissions.size() > known && std::ranges::binary_search(submitted, deletion))
      history.submissions.back().deleted_at = read_if_present(root + "submitted" + own + "/" + deletion);
  }
  for (const std::string& device : device_folders) {
    const std::string folder = "history/" + device + own + "/";
    const Strings names = names_in(root + folder);
    for (const std::string& name : names) {
      const std::size_t known = history.judgings.size();
      if (name.ends_with(yaml_extension)) read(&RecordReader::read_judging, folder + name);
      if (history.judgings.size() == known) continue;
      const auto has_file = [&](std::string_view extension) {
        return std::ranges::binary_search(names, without_extension(name).append(extension));
      };
      JudgingSummary& judging = history.judgings.back();
      judging.doubted = has_file(record_path::doubt_extension);
      judging.drifted = judging.doubted || has_file(record_path::drift_extension);
      judging.asked_again = has_file(record_path::rejudge_extension);
    }
    if (const std::string file = ("entries/" + device + own).append(yaml_extension); fs::exists(root + file))
      read(&RecordReader::read_judging, file);
  }
  history.complete();
  imply_withdrawals(history);
  pass_requests_to_earlier_judgings(history);
  find_lost_submissions(history);
  return history;
}

std::vector<Remeasurement> RecordReader::remeasurements(Strings& complaints) const {
  std::vector<Remeasurement> all;
  for (const std::string& name : names_in(path_ / record_path::remeasurements)) {
    const std::string file = fs::path(record_path::remeasurements) / name;
    try {
      all.push_back(index_->load<Remeasurement>('r', file, [&](const std::string& bytes) {
        return parse_record<Remeasurement>(parse_own_yaml(bytes, path_ / file, {.bytes = bytes.size()}));
      }));
    } catch (const InputError& damage) {
      complaints.emplace_back(damage.what());
    }
  }
  return all;
}

Strings RecordReader::device_folders() const {
  Strings devices = names_in(path_ / "history");
  for (std::string& device : names_in(path_ / "entries")) {
    if (!contains(devices, device)) devices.push_back(std::move(device));
  }
  return devices;
}

StoredHistory RecordReader::history(const std::string& team, const std::string& operator_name) const {
  StoredHistory history = read_history(path_component(team), path_component(operator_name), device_folders());
  history.team = team;
  history.operator_name = operator_name;
  return history;
}

void RecordReader::for_each_history(const std::function<void(StoredHistory&)>& visit) const {
  index_->read_saved();
  const Strings devices = device_folders();
  std::set<std::pair<std::string, std::string>> found;
  const auto scan = [&](const std::string& folder, bool of_files) {
    for (const std::string& team : names_in(folder)) {
      for (const std::string& name : names_in(folder + "/" + team)) {
        if (!of_files || name.ends_with(yaml_extension))
          found.emplace(team, of_files ? without_extension(name) : name);
      }
    }
  };
  scan(path_ / "submitted", false);
  for (const std::string& device : devices) {
    scan(path_ / "history" / device, false);
    scan(path_ / "entries" / device, true);
  }
  const std::vector folders(found.begin(), found.end());
  constexpr std::size_t at_a_time = 64;
  for (std::size_t first = 0; first < folders.size(); first += at_a_time) {
    std::vector<StoredHistory> some(std::min(at_a_time, folders.size() - first));
    in_parallel(some.size(), [&](std::size_t i) {
      const auto& [team_folder, operator_folder] = folders[first + i];
      some[i] = read_history(team_folder, operator_folder, devices);
      // All of its files are damaged, so only the folders tell whose it is.
      if (some[i].team.empty()) std::tie(some[i].team, some[i].operator_name) = folders[first + i];
    });
    std::ranges::for_each(some, visit);
  }
}

std::vector<StoredHistory> RecordReader::histories() const {
  std::vector<StoredHistory> all;
  for_each_history([&](StoredHistory& history) { all.push_back(std::move(history)); });
  return all;
}

}  // namespace opjudge
