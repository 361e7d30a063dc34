// Aligned text tables.
#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"
#include "scoring/entry/verdict.hpp"

namespace opjudge {

enum class Ink : unsigned char { plain, bold, dim, green, yellow, red };

struct Palette {
  bool colour = false;

  // The text is made printable, so only the palette's own control sequences reach a terminal.
  std::string paint(Ink ink, std::string_view text) const;
};

Ink ink_of(Verdict verdict);

// With four significant digits or all of the whole part, and never an exponent.
std::string figure(double value);

// In percent. A small share does not read as none, and 0, which stands for one that is not known, is "-".
std::string share_text(double share);

class Table {
 public:
  // A heading that begins with '>' makes its column flush right.
  explicit Table(const Strings& headings);

  void add(const Strings& cells, Ink ink = Ink::plain);
  std::string render(const Palette& palette) const;

 private:
  struct Row {
    Strings cells;
    Ink ink;
  };

  std::vector<bool> flush_right_;
  std::vector<Row> rows_;
};

}  // namespace opjudge
