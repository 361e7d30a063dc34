// Gathers the files that a contestant sends.
#include "harness/intake/tree.hpp"
#include "service/client/client.hpp"
#include "service/uploads/archive.hpp"

namespace opjudge::service {
namespace {

// The main file is the first.
Upload upload_of_entry(const fs::path& file, Bytes limit) {
  const fs::path real = fs::canonical(file);
  const Sources sources =
      gather_sources({extension_of(real) == extension_of(file) ? real : fs::absolute(file)}, limit);
  if (!sources.refusal.empty()) throw InputError(file.string() + ": " + sources.refusal);
  Upload upload{{{file.filename().string(), read_file(file)}}};
  for (const auto& [path, text] : sources.headers) {
    if (path != upload.files.front().path) upload.files.push_back({path, text});
  }
  return upload;
}

void add_file(Upload& upload, const fs::path& file, const fs::path& folder, Bytes limit) {
  const fs::path relative = fs::absolute(file).lexically_normal().lexically_relative(folder);
  const std::string path = (*relative.begin() == ".." ? file.filename() : relative).string();
  if (std::ranges::count(upload.files, path, &UploadedFile::path) == 0)
    upload.files.push_back({path, read_file(file, count_of(limit))});
}

}  // namespace

std::vector<Upload> uploads_of(const std::vector<fs::path>& files, const Strings& operators,
                               const std::string& operator_name, Bytes limit) {
  for (const fs::path& file : files) {
    if (!fs::is_regular_file(file))
      throw InputError(file.string() + (fs::exists(file) ? ": not a file" : ": no such file"));
  }
  const UploadedFile first{files.front().filename().string()};
  if (files.size() == 1 && is_archive(first))
    return {{{{first.path, read_file(files.front(), count_of(limit))}}, operator_name}};

  std::vector<fs::path> entries = files;
  std::erase_if(entries, [](const fs::path& file) { return language_of(file) == nullptr; });
  if (entries.empty())
    throw InputError(files.front().string() + ": a submission ends in one of " + join(submission_extensions()));
  const fs::path first_source = entries.front();
  const Strings wanted = operator_name.empty() ? operators : Strings{lowercase(operator_name)};
  std::erase_if(entries, [&](const fs::path& file) { return !contains(wanted, bare_name(file)); });
  if (entries.empty()) entries = {first_source};

  std::vector<Upload> uploads;
  for (const fs::path& entry : entries) {
    Upload& upload = uploads.emplace_back(upload_of_entry(entry, limit));
    upload.operator_name = contains(wanted, bare_name(entry)) ? bare_name(entry) : operator_name;
    for (const fs::path& file : files) {
      if (std::ranges::count(entries, file) == 0)
        add_file(upload, file, fs::absolute(entry).lexically_normal().parent_path(), limit);
    }
  }
  return uploads;
}

}  // namespace opjudge::service
