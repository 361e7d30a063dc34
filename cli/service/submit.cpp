// opjudge submit and opjudge status: a contestant's side of a served contest.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/gradescope.hpp"
#include "cli/output.hpp"
#include "scoring/reports/text_report.hpp"
#include "service/client/client.hpp"

namespace opjudge::cli {
namespace {

struct ServerOptions {
  std::string url, token;

  void declare(Flags& flags) {
    flags.text({"--server", "URL", "The contest's address; by default $OPJUDGE_SERVER"}, url);
    flags.text({"--token", "TOKEN", "Your team's token; by default $OPJUDGE_TOKEN"}, token);
  }

  service::Client client(Observer& observer) const {
    return {given_or_set(url, "--server", "OPJUDGE_SERVER"), given_or_set(token, "--token", "OPJUDGE_TOKEN"),
            observer};
  }

  static std::string given_or_set(const std::string& given, const char* flag, const char* variable) {
    const char* set = std::getenv(variable);
    const std::string_view value = trim(!given.empty() || set == nullptr ? given.c_str() : set);
    if (value.empty())
      throw InputError(fmt::format("give {} or set {}; the contest's organizer knows it", flag, variable));
    return std::string(value);
  }
};

std::string state_text(const Document& submission) {
  Strings parts;
  if (submission.at("state") == "done") parts.push_back(submission.at("verdict"));
  if (submission.at("state") == "running") parts.emplace_back("being judged");
  if (submission.at("state") == "queued")
    parts.push_back(fmt::format("number {} in the queue", submission.at("position").get<int>()));
  if (submission.contains("failed_in_final"))
    parts.push_back("failed in the final: " + submission.at("failed_in_final").get<std::string>());
  if (submission.contains("stands")) parts.emplace_back("this version stands");
  if (submission.contains("outdated")) parts.emplace_back("under earlier rules");
  if (submission.contains("earlier"))
    parts.push_back("it was " + submission.at("earlier").at("verdict").get<std::string>());
  if (submission.contains("waiting")) parts.push_back("waiting: " + submission.at("waiting").get<std::string>());
  if (submission.contains("deleted")) {
    parts.emplace_back("deleted");
  } else if (submission.contains("counts")) {
    parts.emplace_back("outside the contest's times, so it does not count");
  }
  return join(parts, "; ");
}

// As `run` prints its result, with the service's keys beside the entry's.
Exit print_submission(Document submission, const Output& output, Console& console) {
  std::string text =
      printable(fmt::format("{}: {}", submission.at("id").get<std::string>(), state_text(submission)));
  if (submission.contains("reason")) text += ": " + printable(submission.at("reason").get<std::string>());
  text += "\n";
  Document document = Document::object();
  if (submission.contains("entry")) {
    document = submission.at("entry");
    text = to_text(parse_entry(to_yaml(document), "the service's answer"), Output::palette());
    for (const char* log : {"compile_log", "run_log"}) console.quote(submission.at(log));
    submission.erase("entry");
  }
  document.update(submission);
  console.clear();
  output.print(text, document);
  if (submission.contains("repeat")) {
    Strings words;
    for (const Document& word : submission.at("repeat")) words.push_back(typed_form(word.get<std::string>()));
    console.note("to repeat only that case: " + join(words, " "));
  }
  if (submission.contains("failed_in_final"))
    console.note("it failed in the final: " + submission.at("failed_in_final").get<std::string>());
  if (submission.contains("deleted")) console.note("it was deleted, and does not count");
  if (submission.at("ranked") == false) console.note("this was a test, and is not ranked");
  if (!submission.contains("verdict")) return Exit::success;
  return exit_for(enum_named<Verdict>(submission.at("verdict").get<std::string>()).value_or(Verdict::judge_error));
}

Document wait_for_verdict(Document submission, service::Client& client, Console& console) {
  const std::string id = submission.at("id");
  for (std::string told;;) {
    const std::string state = state_text(submission);
    if (submission.at("state") == "running") console.progress(submission.value("progress", 0.0), "judging");
    if (submission.at("state") != "done" && std::exchange(told, state) != state) console.note(id + ": " + state);
    submission = client.get(fmt::format("submissions/{}?wait={}", id, submission.at("position") > 5 ? 5 : 1));
    if (submission.at("state") == "done") return submission;
  }
}

// The grade is the team's for that operator, which an earlier version may earn. The judge's failure is no grade.
GradedOperator graded(const Document& submission, service::Client& client) {
  const Entry entry = parse_entry(to_yaml(submission.at("entry")), "the service's answer");
  if (!is_result(entry.status.verdict)) throw Unavailable(entry.status.reason);
  GradedOperator result{entry.operator_name, entry.status.accepted(), 0,
                        to_text(entry, Palette{}) + submission.value("compile_log", "")};
  for (const Document& one : client.get("grades")) {
    if (one.at("operator") != entry.operator_name) continue;
    if (one.at("grade").is_number()) result.grade = one.at("grade");
    if (one.contains("out_of")) result.highest_grade = one.at("out_of").get<double>();
    if (result.grade == 0 && !one.value("note", "").empty()) result.accepted = false;
    if (one.contains("submission") && one.at("submission") != submission.at("id"))
      result.report += "The grade is that of another version.\n";
    result.report += one.value("note", "");
  }
  return result;
}

class SubmitCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operands("FILE", files_);
    flags.toggle("--test", test_, "Judge it, but do not rank it");
    flags.toggle("--no-wait", no_wait_, "Print its id, and do not wait for the verdict");
    flags.text({"--operator", "NAME", "The operator, if the file is not named for it"}, operator_);
    server_.declare(flags);
    output_.offer_gradescope();
    output_.declare(flags);
  }

  // All are sent before any is waited for, since a deadline may be near.
  Exit run(const Flags& /*flags*/) override {
    if (output_.is_gradescope() && (test_ || no_wait_))
      throw InputError("--format gradescope gives a grade, so it goes with neither --test nor --no-wait");
    Console console;
    service::Client client = server_.client(console);
    Strings operators;
    for (const Document& op : client.get("operators")) operators.push_back(op.at("name"));
    const Bytes limit{client.get("contest").at("source_size").get<std::uint64_t>()};
    std::vector<Document> sent;
    for (service::Upload& upload :
         service::uploads_of({files_.begin(), files_.end()}, operators, operator_, limit)) {
      upload.ranked = !test_;
      const Document& answer = sent.emplace_back(client.post(upload));
      console.note(fmt::format(
          "{} is submission {}{}", upload.files.front().path, answer.at("id").get<std::string>(),
          answer.contains("sent_before") || answer.at("state") == "done" ? ", which you sent before" : ""));
    }
    if (output_.is_gradescope()) return print_grades(sent, client, console);
    Exit status = Exit::success;
    for (const Document& submission : sent) {
      if (sent.size() > 1) output_.begin_document();
      const Exit own =
          print_submission(no_wait_ ? submission : wait_for_verdict(submission, client, console), output_, console);
      if (!no_wait_) status = std::max(status, own);
    }
    return status;
  }

 private:
  Exit print_grades(const std::vector<Document>& sent, service::Client& client, Console& console) const {
    std::vector<GradedOperator> operators;
    operators.reserve(sent.size());
    for (const Document& submission : sent)
      operators.push_back(graded(wait_for_verdict(submission, client, console), client));
    console.clear();
    output_.print("", gradescope_results(operators));
    return std::ranges::all_of(operators, &GradedOperator::accepted) ? Exit::success : Exit::rejected;
  }

  Strings files_;
  std::string operator_;
  bool test_ = false, no_wait_ = false;
  ServerOptions server_;
  Output output_;
};

// Empty unless the contest is a course or the team is disqualified.
std::string grades_text(const Document& team) {
  std::string text;
  if (const Document ban = team.value("disqualified", Document()); ban.is_string())
    text += "\nYour team is disqualified: " + printable(ban.get<std::string>()) + "\n";
  const Document grades = team.value("grades", Document::array());
  Table table({"operator", ">grade", ">out of", "earned by", ""});
  for (const Document& one : grades)
    table.add({one.at("operator"),
               one.at("grade").is_null() ? "-" : fmt::format("{:g}", one.at("grade").get<double>()),
               one.contains("out_of") ? fmt::format("{:g}", one.at("out_of").get<double>()) : "",
               one.value("submission", ""), one.at("note")});
  return grades.empty() ? text : text + "\n" + table.render(Output::palette());
}

class StatusCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("ID", id_, false);
    server_.declare(flags);
    output_.declare(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    Console console;
    service::Client client = server_.client(console);
    if (id_.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
      throw InputError("'" + shorten(id_, 40) + "' is no submission's id; leave it out for a list of yours");
    if (!id_.empty()) {
      print_submission(client.get("submissions/" + lowercase(id_)), output_, console);
      return Exit::success;
    }
    const Document list = client.get("submissions");
    Table table({"id", "team", "sent", "file", "", "state", "speed-up"});
    for (const Document& one : list) {
      const Document speedup = one.value("speedup", Document());
      table.add({one.at("id"), one.at("team"), one.at("submitted_at"), one.at("file"),
                 one.at("ranked") == true ? "" : "test", state_text(one),
                 speedup.is_number() ? figure(speedup.get<double>()) : ""});
    }
    const std::string sent = list.empty() ? "Nothing has been sent yet.\n" : table.render(Output::palette());
    output_.print(sent + grades_text(client.get("team")), list);
    return Exit::success;
  }

 private:
  std::string id_;
  ServerOptions server_;
  Output output_;
};

}  // namespace

std::shared_ptr<Command> submit_command() { return std::make_shared<SubmitCommand>(); }
std::shared_ptr<Command> status_command() { return std::make_shared<StatusCommand>(); }

}  // namespace opjudge::cli
