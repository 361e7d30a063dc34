// What is due in a record on one back end. The record is read again under a claim before each judging, since other
// processes may be working on it too.
#include "harness/organize/record_workload.hpp"

#include <fmt/format.h>

#include "harness/organize/challenge.hpp"
#include "harness/organize/close_entries.hpp"
#include "harness/organize/due_work.hpp"
#include "harness/organize/kept_files.hpp"

namespace opjudge {

RecordWorkload::RecordWorkload(const Batch& batch, const Backend& backend,
                               const std::vector<Participant>& participants)
    : batch_(batch), backend_(backend) {
  const int first = batch.device.value_or(0);
  const Device& any = *(devices_[first] = batch.open_device(backend, first));
  std::set<std::string> models;
  int number = 0;
  for (const DeviceFacts& facts : any.all_devices()) {
    if (batch.device.value_or(number) == number) {
      numbers_.push_back(number);
      if (models.insert(facts.name).second) {
        if (number != first) devices_[number] = batch.open_device(backend, number);
        add_model(*devices_[number], participants);
      }
    }
    ++number;
  }
  estimate_places();
}

void RecordWorkload::add_model(const Device& device, const std::vector<Participant>& participants) {
  std::map<const OperatorRules*, const RulesHashes*> hashes;
  for (const Participant& participant : participants) {
    if (!contains(participant.backends, backend_.name)) continue;
    const RulesHashes*& of_operator = hashes[participant.rules];
    if (of_operator == nullptr) {
      of_operator = &hashes_.emplace_back(Rules{&batch_.contest, participant.rules, batch_.options}, device);
      const Place reference{std::string(reference_team), &participant, &device, of_operator};
      add_place(reference, history_of(reference));
    }
    add_place({participant.history.team, &participant, &device, of_operator}, participant.history);
  }
}

void RecordWorkload::add_place(Place place, const TeamHistory& history) {
  if (const JudgingSummary* standing = standing_judging(history, place.device->model(), batch_.record.rules())) {
    place.verdict = standing->ruling.verdict;
    if (standing->ruling.accepted()) place.estimate = Seconds{standing->seconds};
  }
  if (const std::vector<DueSubmission> due = due_at(place, history); !due.empty()) place.why = due.front().why;
  places_.push_back(std::move(place));
  if (!places_.back().why) return;
  if (std::optional<Assignment> assignment = next_assignment(places_.size() - 1, history))
    assignments_.push_back(std::move(*assignment));
}

// What it took last time, or what its rivals take, or a guess from the number of cases.
void RecordWorkload::estimate_places() {
  std::map<const RulesHashes*, std::vector<Seconds>> known;
  for (const Place& place : places_) {
    if (!place.is_reference() && place.estimate > Seconds{0}) known[place.hashes].push_back(place.estimate);
  }
  for (auto& [hashes, lengths] : known) std::ranges::sort(lengths);
  for (Assignment& assignment : assignments_) {
    Place& place = places_[assignment.tag];
    const std::vector<Seconds>& rivals = known[place.hashes];
    if (place.estimate == Seconds{0} && !rivals.empty()) place.estimate = rivals[rivals.size() / 2];
    for (const std::string& variant : place.estimate == Seconds{0} ? place.rules().variants : Strings{})
      place.estimate +=
          Seconds{0.7} + backend_.case_estimate * cases_for(place.rules().ranked, backend_.name, variant).size();
    assignment.estimate = place.estimate;
  }
}

TeamHistory RecordWorkload::history_of(const Place& place) const {
  if (place.is_reference()) return reference_history(batch_.record, *place.rules().op, *place.device);
  return batch_.record.history(place.team, place.rules().op->name);
}

std::vector<DueSubmission> RecordWorkload::due_at(const Place& place, const TeamHistory& history) const {
  if (batch_.only_close_entries) return {};
  Demand demand = demand_on(*place.device, *place.hashes, place.team);
  if (batch_.reference_too || !place.is_reference()) demand.stale_before = batch_.stale_before;
  demand.seed = batch_.options.seed;
  demand.variants = batch_.options.only_variants;
  std::vector<DueSubmission> due = due_submissions(history, demand, batch_.record.rules());
  const std::scoped_lock lock(mutex_);
  std::erase_if(due, [&](const DueSubmission& one) {
    return place.tried.contains(place.is_reference() ? place.team : one.submission->id());
  });
  return due;
}

Submission RecordWorkload::load_submission(const Place& place, const SubmissionRecord& record) const {
  if (place.is_reference()) {
    Submission submission = reference_submission(*place.rules().op, *place.device);
    submission.record = record;
    return submission;
  }
  const auto at_hand = place.participant->at_hand.find(record.source.digest);
  if (at_hand != place.participant->at_hand.end() && same_source(at_hand->second.facts(), record.source))
    return {record, at_hand->second};
  return kept_submission(batch_.record.path(), record, batch_.contest.limits.source_size);
}

std::optional<Assignment> RecordWorkload::next_assignment(std::size_t index, const TeamHistory& history) {
  Place& place = places_[index];
  for (const DueSubmission& due : due_at(place, history)) {
    try {
      return Assignment{load_submission(place, *due.submission),
                        {&batch_.contest, &place.rules(), batch_.options},
                        place.device->model(),
                        std::max(place.estimate, Seconds{0.1}),
                        index};
    } catch (const InputError& loss) {
      const std::scoped_lock lock(mutex_);
      place.tried.insert(due.submission->id());
      warnings_.push_back(std::string(loss.what()) + ", so that submission is not judged again");
    }
  }
  return std::nullopt;
}

// With --variant, a submission that has no results to keep is also judged in the variants that the team has had.
Strings RecordWorkload::variants_to_judge(const Place& place, const TeamHistory& history) const {
  Strings variants = batch_.options.only_variants;
  const JudgingSummary* standing = standing_judging(history, place.device->model(), batch_.record.rules());
  for (const VariantSummary& variant : standing != nullptr ? standing->variants : std::vector<VariantSummary>{}) {
    if (!variant.left_out) variants.push_back(variant.variant);
  }
  return variants;
}

Permit RecordWorkload::begin(Assignment& assignment, bool last_try) {
  const Place& place = places_[assignment.tag];
  const Record& record = batch_.record;
  const std::string& operator_name = place.rules().op->name;
  Descriptor claim = record.claim(assignment.model, place.team, operator_name, last_try);
  if (!claim) return {Permit::Kind::try_later};

  const TeamHistory history = history_of(place);
  const std::vector<DueSubmission> all_due = due_at(place, history);
  Submission& submission = assignment.submission;
  const auto due = std::ranges::find_if(all_due, [&](const DueSubmission& one) {
    return same_source(one.submission->source, submission.record.source);
  });
  if (due == all_due.end()) {
    const JudgingSummary* standing = standing_judging(history, assignment.model, record.rules());
    const std::scoped_lock lock(mutex_);
    if (standing != nullptr) places_[assignment.tag].verdict = standing->ruling.verdict;
    return {Permit::Kind::not_needed, std::move(claim)};
  }
  submission.record = *due->submission;

  JudgeOptions& options = assignment.rules.options;
  if (!options.only_variants.empty()) {
    if (due->earlier != nullptr && due->earlier->fingerprint == place.hashes->fingerprint(submission.record)) {
      options.earlier = std::make_shared<const Judging>(record.judging(*due->earlier));
    } else {
      options.only_variants = variants_to_judge(place, history);
    }
  }
  if (!place.is_reference()) {
    record.keep_sources(submission.record.source.digest, files_to_keep(submission.sources));
    options.reference = standing_reference(record, *place.rules().op, assignment.model);
  }
  return {Permit::Kind::granted, std::move(claim)};
}

void RecordWorkload::review(const Assignment& assignment, JudgeResult& result, Device& device, Observer& observer) {
  challenge_kept_version(batch_.record, assignment, result, device, observer);
}

std::string RecordWorkload::finish(const Assignment& assignment, const JudgeResult& result) {
  const bool stands = batch_.record.add(result);
  const std::scoped_lock lock(mutex_);
  Place& place = places_[assignment.tag];
  place.tried.insert(place.is_reference() ? place.team : assignment.submission.record.id());
  place.verdict = result.entry.ruling.verdict;
  judge_failed_ |= place.verdict == Verdict::judge_error;
  return stands ? "" : "  its earlier entry stands";
}

std::optional<Assignment> RecordWorkload::follow_up(const Assignment& assignment) {
  return next_assignment(assignment.tag, history_of(places_[assignment.tag]));
}

void RecordWorkload::note_drift(const Assignment& assignment, const Entry& entry, bool again) {
  note_drift_of(entry, batch_.record, again);
  Place& place = places_[assignment.tag];
  const std::scoped_lock lock(mutex_);
  if (again) place.tried.erase(place.is_reference() ? place.team : entry.submission);
}

// Returns whether the judge did its part.
bool RecordWorkload::remeasure(Observer& observer) {
  bool sound = true;
  std::set<std::string> models;
  for (const auto& [number, device] : devices_) {
    std::vector<Rules> operators;
    for (const Place& place : places_) {
      if (place.is_reference() && place.device->model() == device->model())
        operators.push_back({&batch_.contest, &place.rules(), batch_.options});
    }
    try {
      if (!models.contains(device->model()))
        sound &= remeasure_close_entries(batch_.record, operators, *device, observer);
      models.insert(device->model());
    } catch (const Unavailable&) {
      continue;  // the scheduler has warned of this device, and another of its model takes over
    }
  }
  return sound;
}

void RecordWorkload::add_to(BatchPlan& plan) const {
  for (const Place& place : places_) {
    if (place.why) {
      plan.due.push_back({place.team, place.rules().op->name, backend_.name, place.device->model(), *place.why});
    } else if (!place.is_reference()) {
      ++plan.unchanged;
    }
  }
  plan.estimate += estimate_duration(assignments_, backend_, numbers_.size());
}

void RecordWorkload::run(BatchResult& result, Observer& observer) {
  std::vector<Device*> devices;
  for (const int number : assignments_.empty() ? std::vector<int>{} : numbers_) {
    try {
      if (!devices_.contains(number)) devices_.emplace(number, batch_.open_device(backend_, number));
      devices.push_back(devices_[number].get());
    } catch (const Unavailable& cause) {
      observer.warn(fmt::format("device {} is left out: {}", number, cause.what()));
    }
  }
  schedule(std::move(assignments_), devices, *this, observer, {.recheck_interval = batch_.recheck_interval});
  for (const std::string& warning : warnings_) observer.warn(warning);
  result.judge_failed |= !remeasure(observer) || judge_failed_;
  for (const Place& place : places_) {
    if (place.is_reference() || !place.verdict) continue;
    result.verdicts.push_back(*place.verdict);
    result.judged += place.why ? 1 : 0;
  }
}

}  // namespace opjudge
