// Feeds mutated input to the parsers that opjudge has of its own, under ASan and UBSan.
// Usage: parsers_fuzz [SEED [ROUNDS]]. A parser may refuse its input, and do nothing else amiss.
#include <cstdio>
#include <cstring>
#include <functional>
#include <random>

#include "base/csv.hpp"
#include "base/moment.hpp"
#include "base/quantity.hpp"
#include "base/yaml_input.hpp"
#include "datasets/npy/npy.hpp"
#include "harness/languages/cpp/diagnostics.hpp"
#include "harness/languages/resources.hpp"
#include "harness/runner/messages/messages.hpp"
#include "service/store/roster.hpp"

namespace opjudge {
namespace {

using namespace std::string_literals;

struct Parser {
  const char* name;
  Strings seeds;
  std::function<bool(const std::string&)> holds;
};

bool is_safe_text(const std::string& text) { return printable(text, true) == text; }

std::vector<Parser> parsers() {
  const std::string header = "{'descr': '<f2', 'fortran_order': True, 'shape': (2, 3), }\n";
  const Report report = Report::of(Report::Kind::done, "text");
  return {
      {"size",
       {"1_000_000", "2^22+5", "1.5Mi", "1e6"},
       [](const std::string& text) { return parse_count(format_count(parse_count(text))) == parse_count(text); }},
      {"amount", {"16GiB", "2^30-1"}, [](const std::string& text) { return parse_bytes(text) > Bytes{}; }},
      {"duration", {"10min", "0.5 s"}, [](const std::string& text) { return parse_duration(text) > Seconds{0}; }},
      {"npy",
       {"\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + "123456789012"},
       [](const std::string& bytes) { return !parse_npy(bytes).empty(); }},
      {"report",
       {std::string(reinterpret_cast<const char*>(&report), sizeof report)},
       [](const std::string& bytes) {
         const std::optional<Report> parsed = parse_report(std::as_bytes(std::span(bytes)));
         return !parsed || (parsed->microseconds >= 0 && is_safe_text(parsed->message()));
       }},
      {"compiler log",
       {"team/__main__:9:4:   required from here\n/usr/s.h:2:1: error: no\n",
        "unit.cu(3): error: X is not a template\n",
        "/cub/s.h(2): error: no\n   instantiation of \"f\" at line 9 of team/__main__\n"},
       [](const std::string& log) {
         return is_safe_text(diagnose(log, "a.cu").message) && is_safe_text(restore_names(log, "a.cu"));
       }},
      {"resource report",
       {"ptxas info    : Compiling entry function '_Z1kIN1a1bEEvv' for 'sm_90a'\nptxas info    : Function "
        "properties for _Z1kIN1a1bEEvv\n    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads\nptxas "
        "info    : Used 40 registers, 64 bytes smem\nopjudge bounds _Z1kIN1a1bEEvv 64 32\n",
        ".entry k(\n)\n.maxntid 1, 1, 1\n.minnctapersm 1\n{"},
       [](const std::string& text) {
         std::string log = text + launch_bounds_in(text);
         return std::ranges::all_of(take_resources(log), [](const KernelResources& kernel) {
           return occupancy_of(kernel).share <= 1 && is_safe_text(spill_warning(kernel));
         });
       }},
      {"csv",
       {"a,\"b\"\"c\",d"},
       [](const std::string& text) { return csv_cells(csv_text(text)).size() == 1 && !csv_cells(text).empty(); }},
      {"moment",
       {"2027-03-15T23:59:01.5+01:00", "Mon, 15 March 2027 11:59 pm UTC-5", "15/03/2027 09:00 Z"},
       [](const std::string& text) { return !format_timestamp(parse_moment(text)).empty(); }},
      {"roster",
       {"Title\n\nTeam;ID\r\n\"a;b\";1\nc;2\nC;3", "first name,surname\na,b\n", "a\nb"},
       [](const std::string& text) { return is_safe_text(service::parse_roster(text, "f").teams.at(0).name); }},
      {"text",
       {"中文\xd6\xd0", "\xff\xfek\0:\0"s},
       [](const std::string& bytes) {
         return is_safe_text(printable(decode(bytes))) && !contains(path_component(bytes), "/");
       }},
      {"yaml",
       {"a: &x {n: [1, 2], 'k': \"3\"}\nb:\n  - {<<: *x, n: 4}\n  - |\n    text\n"},
       [](const std::string& text) { return parse_yaml(text, "f").line >= 1; }},
  };
}

std::string mutated(std::string text, std::mt19937& random) {
  constexpr std::string_view telling = "0123456789,.^+-_:()[]{}'\"&*<\n \t\\eM";
  for (auto edits = 1 + random() % 4; edits > 0; --edits) {
    const std::size_t place = random() % (text.size() + 1);
    const std::size_t length = 1 + random() % 8;
    switch (random() % 5) {
      case 0:
        text.erase(place, length);
        break;
      case 1:
        text.insert(place, 1, telling[random() % telling.size()]);
        break;
      case 2:
        text.insert(place, text.substr(random() % (text.size() + 1), length));
        break;
      case 3:
        text.replace(place, 1, 1, telling[random() % telling.size()]);
        break;
      default:
        text.replace(place, 1, 1, static_cast<char>(random()));
    }
  }
  return text;
}

int fuzz(unsigned long seed, unsigned long rounds) {
  std::mt19937 random(seed);
  for (const Parser& parser : parsers()) {
    for (unsigned long round = 0; round < rounds; ++round) {
      const std::string input = mutated(parser.seeds[round % parser.seeds.size()], random);
      try {
        if (!parser.holds(input)) throw std::logic_error("the result is unsound");
      } catch (const InputError&) {
        continue;
      } catch (const std::exception& error) {
        std::printf("%s: %s, on \"%s\"\n", parser.name, error.what(), printable(input).c_str());
        return 1;
      }
    }
  }
  return 0;
}

}  // namespace
}  // namespace opjudge

int main(int argc, char** argv) try {
  return opjudge::fuzz(argc > 1 ? std::stoul(argv[1]) : 1, argc > 2 ? std::stoul(argv[2]) : 5000);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
