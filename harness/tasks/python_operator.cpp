// The code of an operator that is written in Python.
#include "harness/tasks/python_operator.hpp"

#include "base/sha256.hpp"
#include "harness/languages/sources/python_modules.hpp"

namespace opjudge {

std::string PythonOperator::digest(const std::string& other_facts) const {
  Strings parts{format, native ? "native" : "strict", other_facts};
  for (const auto& [name, file] : files) parts.insert(parts.end(), {name, file.text});
  return sha256_of_parts(parts);
}

void PythonOperator::add_file(const std::string& name, const fs::path& path) {
  files[name] = {fs::weakly_canonical(path), decode(read_file(path, std::size_t{16} << 20U))};
}

PythonOperator read_own_python_operator(const fs::path& folder) {
  PythonOperator python;
  python.add_file("reference.py", folder / "reference.py");
  python.main = python.files.at("reference.py").path;
  for (const auto& [name, text] : collect_modules(python.main, mebibytes(1024)).headers) {
    if (name.ends_with(".py")) python.add_file(name, python.main.parent_path() / name);
  }
  return python;
}

bool defines_cost(const PythonOperator& python) {
  return std::ranges::any_of(split(python.files.at("reference.py").text, '\n'), [](const std::string& line) {
    const Strings words = split(replace_all(line.substr(0, line.find_first_of("(:=#")), ",", " "), ' ');
    return !words.empty() && contains(Strings{"cost", "def", "from"}, words[0]) && contains(words, "cost");
  });
}

}  // namespace opjudge
