// Packs a results folder. It takes no lock: nothing in the record changes, and whatever a file names was written
// before it. So the parts are packed in the opposite order, and the archive lacks nothing that one of its files
// names.
#include "service/store/backup.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>

#include <ctime>
#include <set>

#include "harness/results/contest_folder.hpp"
#include "harness/results/results.hpp"
#include "harness/sandbox/process/work_folder.hpp"
#include "service/store/database.hpp"

namespace opjudge::service {
namespace {

class TarWriter {
 public:
  TarWriter(const fs::path& file, fs::path top)
      : file_(file),
        top_(std::move(top)),
        descriptor_(open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) {
    if (!descriptor_) throw_errno("cannot write " + file.string());
    // Names are stored as the bytes that they are, whatever the locale.
    check(archive_write_set_format_gnutar(archive_.get()));
    check(archive_write_add_filter_gzip(archive_.get()));
    check(archive_write_open_fd(archive_.get(), descriptor_.get()));
    add_header("", AE_IFDIR, 0);
  }

  // The first file of each name is the one that is kept.
  void add(const fs::path& name, const std::string& bytes) {
    if (!names_.insert(name).second) return;
    add_header(name, AE_IFREG, bytes.size());
    if (!bytes.empty()) check(archive_write_data(archive_.get(), bytes.data(), bytes.size()));
  }

  std::size_t finish() {
    check(archive_write_close(archive_.get()));
    if (fsync(descriptor_.get()) != 0 || !descriptor_.close()) throw_errno("cannot write " + file_.string());
    return names_.size();
  }

 private:
  void check(la_ssize_t status) const {
    if (status < ARCHIVE_OK)
      throw std::runtime_error("cannot write " + file_.string() + ": " + archive_error_string(archive_.get()));
  }

  void add_header(const fs::path& name, unsigned type, std::size_t size) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(header.get(), (top_ / name).c_str());
    archive_entry_set_filetype(header.get(), type);
    archive_entry_set_perm(header.get(), type == AE_IFDIR ? 0700 : 0600);
    archive_entry_set_size(header.get(), static_cast<la_int64_t>(size));
    archive_entry_set_mtime(header.get(), began_, 0);
    archive_entry_set_uid(header.get(), geteuid());
    archive_entry_set_gid(header.get(), getegid());
    check(archive_write_header(archive_.get(), header.get()));
  }

  fs::path file_;
  fs::path top_;
  Descriptor descriptor_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_write_new(), archive_write_free};
  std::set<std::string> names_;
  std::time_t began_ = std::time(nullptr);
};

void add_tree(const fs::path& root, const fs::path& part, TarWriter& tar) {
  const fs::path path = root / part;
  if (fs::is_directory(path)) {
    for (const fs::path& child : visible_children(path)) add_tree(root, part / child.filename(), tar);
    return;
  }
  try {
    tar.add(part, read_file(path));
  } catch (const InputError& failure) {
    if (fs::exists(path)) throw std::runtime_error(failure.what());  // or else an entry has just left entries/
  }
}

void add_record(const fs::path& root, const fs::path& folder, TarWriter& tar) {
  for (const char* part : {"charter.yaml", "contest.yaml", "devices.yaml", "frozen", "unfrozen", "leaderboard.yaml",
                           "leaderboard.json", "leaderboard.csv", "leaderboard.md", "leaderboard.html",
                           "contest-format", "entries", "remeasured", "history", "submitted", "sources"})
    add_tree(root, folder / part, tar);
}

// The contest's files may have changed since the folder took them up, or that may have been before it kept copies
// of operators.
void stage_todays_contest(const fs::path& results, const fs::path& stage, Observer& observer) {
  const std::optional<StoredRules> stored = read_stored_rules(results);
  if (!stored) return;
  try {
    ContestFolder(stage, todays_contest(results, {})).adopt();
  } catch (const InputError& mistake) {
    observer.warn(std::string(mistake.what()) + "; the backup has the contest that the folder last took up");
    ContestFolder(stage, contest_as_kept(results, stored->origin, stored->suite, {})).adopt();
  }
}

}  // namespace

std::size_t write_backup(const fs::path& results, const fs::path& file, Observer& observer) {
  const WorkFolder stage;
  stage_todays_contest(results, stage.path(), observer);
  const TemporaryFolder beside(fs::absolute(file).parent_path());
  const fs::path partial = beside.path() / file.filename();
  TarWriter tar(partial, fs::canonical(results).filename());
  add_record(stage.path(), "", tar);
  for (const fs::path& folder : {final_folder(""), tests_folder(""), fs::path()}) add_record(results, folder, tar);
  if (Database::exists_in(results)) {
    const fs::path copy = stage.path() / "teams";
    Database(results).execute("VACUUM INTO ?", {copy});
    tar.add(service_database(""), read_file(copy));
  }
  const std::size_t count = tar.finish();
  fs::rename(partial, file);
  return count;
}

}  // namespace opjudge::service
