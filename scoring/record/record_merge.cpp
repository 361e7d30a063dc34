// Adds one results folder's record to another's.
#include <set>

#include "scoring/record/paths.hpp"
#include "scoring/record/record.hpp"

namespace opjudge {
namespace {

// Whether the file at that path from the results folder is to be taken, where both folders have it and they differ.
using Preference = std::function<bool(const fs::path& file, bool theirs_is_longer)>;

void copy_files(const fs::path& from, const fs::path& to, const fs::path& part, const Preference& takes_theirs) {
  for (const fs::path& child : visible_children(from / part)) {
    const fs::path file = part / child.filename();
    if (fs::is_directory(child)) {
      copy_files(from, to, file, takes_theirs);
      continue;
    }
    const std::string theirs = read_file(child);
    if (fs::exists(to / file)) {
      const std::string ours = read_file(to / file);
      if (ours == theirs || !takes_theirs(file, theirs.size() > ours.size())) continue;
    }
    write_durably(to / file, theirs);
  }
}

}  // namespace

// A file of the record never changes, so two that have one name differ only if one is damaged. Where nothing else
// tells which, it is the shorter, since most damage is a copy that was cut short.
Strings Record::merge(const fs::path& other, const SourceCheck& has_sound_copy) const {
  const RecordReader origin(other);
  std::set<fs::path> damaged_here;
  std::set<fs::path> damaged_there;
  std::map<fs::path, SubmissionRecord> owners;  // by the folder of their sources
  Strings complaints;
  for_each_history([&](StoredHistory& own) {
    const Descriptor turn = lock(own.key());
    take_in(own, *this);
    damaged_here.insert(own.damaged_files.begin(), own.damaged_files.end());
  });
  origin.for_each_history([&](StoredHistory& theirs) {
    const Descriptor turn = lock(theirs.key());
    take_in(theirs, origin);
    damaged_there.insert(theirs.damaged_files.begin(), theirs.damaged_files.end());
    for (const SubmissionRecord& submission : theirs.submissions)
      owners[record_path::sources(submission.source.digest)] = submission;
    std::ranges::move(theirs.complaints, std::back_inserter(complaints));
  });

  copy_files(other, path(), "sources", [&](const fs::path& file, bool theirs_is_longer) {
    const auto owner = owners.find(*file.begin() / *std::next(file.begin()));
    if (owner == owners.end()) return theirs_is_longer;
    if (has_sound_copy(other, owner->second)) return true;
    return theirs_is_longer && !has_sound_copy(path(), owner->second);
  });
  for (const char* part : {"submitted", "history", record_path::remeasurements}) {
    copy_files(other, path(), part, [&](const fs::path& file, bool theirs_is_longer) {
      if (damaged_here.contains(file) != damaged_there.contains(file)) return damaged_here.contains(file);
      return theirs_is_longer;
    });
  }
  note_change_of_all(path());
  return complaints;
}

}  // namespace opjudge
