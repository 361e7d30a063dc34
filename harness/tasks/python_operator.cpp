// What is particular to an operator that is written in Python.
#include "harness/tasks/python_operator.hpp"

#include "base/fields.hpp"
#include "base/sha256.hpp"
#include "harness/tasks/operator.hpp"

namespace opjudge {
namespace {

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

bool has_word(const std::string& text, const std::string& word) {
  for (std::size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) {
    if ((at == 0 || !is_word_character(text[at - 1])) && !is_word_character(text[at + word.size()])) return true;
  }
  return false;
}

// Those of the folder's modules that the text names in an import, and so on from them.
void add_imported_files(const std::string& text, const fs::path& folder, PythonOperator& python) {
  std::string imports;
  for (const std::string& line : split(text, '\n')) imports += has_word(line, "import") ? line + "\n" : "";
  for (const fs::path& child : visible_children(folder)) {
    if (!is_identifier(child.stem().string()) || !has_word(imports, child.stem())) continue;
    std::vector<fs::path> files{child};
    if (fs::is_directory(child)) files.assign(fs::recursive_directory_iterator(child), {});
    for (const fs::path& file : files) {
      const std::string name = file.lexically_relative(folder);
      if (file.extension() != ".py" || python.files.contains(name)) continue;
      python.add_file(name, file);
      add_imported_files(python.files.at(name).text, folder, python);
    }
  }
}

}  // namespace

std::string PythonOperator::digest() const {
  Strings parts{name_of(form), native ? "native" : "strict", obstacle};
  for (const auto& [name, file] : files) parts.insert(parts.end(), {name, file.text});
  return sha256_of_parts(parts);
}

void PythonOperator::add_file(const std::string& name, const fs::path& path) {
  files[name] = {fs::weakly_canonical(path), decode(read_file(path, std::size_t{16} << 20U))};
}

PythonOperator read_own_python_operator(const fs::path& folder) {
  PythonOperator python{.takes_cpp = fs::exists(folder / "adapter.hpp")};
  python.add_file("reference.py", folder / "reference.py");
  const PythonOperator::File& main = python.files.at("reference.py");
  python.main = main.path;
  python.has_floor = defines_name(main.text, "cost");
  add_imported_files(main.text, folder, python);
  return python;
}

bool defines_name(const std::string& text, const std::string& name) {
  return std::ranges::any_of(split(text, '\n'), [&](const std::string& line) {
    const std::string head = line.substr(0, line.find_first_of("(:=#"));
    return (head.starts_with(name) || head.starts_with("def ") || head.starts_with("class ") ||
            head.starts_with("from ")) &&
           has_word(head, name);
  });
}

}  // namespace opjudge
