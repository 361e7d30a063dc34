// Works through an agenda.
#include "harness/batch/scheduler.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <future>

#include "harness/batch/drift_watch.hpp"
#include "harness/batch/hush.hpp"
#include "harness/batch/parallel.hpp"

namespace opjudge {
namespace {

struct Slot {
  enum class State : unsigned char { uncompiled, ready, measuring, done };

  const Assignment& assignment;
  State state = State::uncompiled;
  Compiled compiled;
  bool deferred = false;  // another process had claimed it
  bool repeated = false;  // because of drift, which it is once at most
  double fraction = 0;
  Verdict verdict = Verdict::judge_error;
};

// What one device's thread keeps.
struct Bench {
  Judge& judge;
  std::string model;
  std::optional<DriftWatch> watch;
  std::string noise;
  std::vector<Slot*> measured;
  std::size_t vouched_for = 0;  // how many of those came before the last good reading
};

// Variants that --variant leaves out keep their results: as they are if nothing has changed, or else by being
// judged after all.
Strings variants_to_judge(const Strings& only, const Entry& key, const std::optional<Entry>& stored) {
  Strings variants = only;
  if (only.empty() || !stored || stored->fingerprint == key.fingerprint) return variants;
  for (const VariantResult& variant : stored->variants) {
    if (variant.ruling.reason != left_out_reason) variants.push_back(variant.variant);
  }
  return variants;
}

void fill_in(Entry& entry, const Entry& stored) {
  for (VariantResult& variant : entry.variants) {
    const VariantResult* kept = stored.find(variant.variant);
    if (variant.ruling.reason == left_out_reason && kept != nullptr) variant = *kept;
  }
  entry.ruling = overall_ruling(entry.variants);
}

class Scheduler {
  using State = Slot::State;

 public:
  Scheduler(Agenda& agenda, const Batch& batch, Observer& observer)
      : agenda_(agenda), batch_(batch), observer_(observer) {
    for (const Assignment& assignment : agenda.due)
      slots_.push_back({assignment, assignment.is_reference() ? State::ready : State::uncompiled});
    for (const auto& [number, model] : agenda.devices) ++benches_[model];
  }

  std::vector<Verdict> run() {
    for (const Assignment& assignment : agenda_.due) agenda_.judge->parts_of(*assignment.event->op);
    std::vector<std::future<void>> threads;
    if (agenda_.judge->backend() == "cpu") {  // where a compiler would disturb every measurement
      compile_all(0);
    } else {
      threads.push_back(in_background([&] { compile_all(2 * agenda_.devices.size()); }));
    }
    for (const auto& device : agenda_.devices)
      threads.push_back(in_background([&] { man(device.first, device.second); }));
    for (const std::future<void>& thread : threads) thread.wait();
    for (std::future<void>& thread : threads) thread.get();
    std::vector<Verdict> verdicts(slots_.size());
    std::ranges::transform(slots_, verdicts.begin(), &Slot::verdict);
    return verdicts;
  }

 private:
  template <class Change>
  void locked(Change change) {
    const std::scoped_lock lock(mutex_);
    change();
    changed_.notify_all();
  }

  std::future<void> in_background(std::function<void()> work) {
    return std::async(std::launch::async, [this, work = std::move(work)] {
      try {
        work();
      } catch (...) {
        locked([&] { abandoned_ = true; });
        throw;
      }
    });
  }

  void compile_all(std::size_t spared_cores) {
    in_parallel(
        slots_.size(),
        [&](std::size_t i) {
          const Assignment& one = slots_[i].assignment;
          if (one.is_reference() || abandoned_) return;
          const Hush::Turn turn = hush_.noise();
          slots_[i].compiled = compile_submission(one.sources, *one.event, *one.toolchain, batch_.contest.limits,
                                                  batch_.contest.forbidden_to(one.key.team, *one.event));
          locked([&] { slots_[i].state = State::ready; });
        },
        [&](std::size_t done) {
          if (spared_cores == 0)
            locked([&] {
              observer_.progress(static_cast<double>(done) / static_cast<double>(slots_.size()), "compiling");
            });
        },
        spared_cores);
  }

  // A device that cannot be opened is left out, unless it is the last of its model.
  void man(int number, const std::string& model) {
    std::unique_ptr<Judge> own;
    Judge* judge = agenda_.judge.get();
    try {
      if (number != agenda_.devices.begin()->first)
        judge = (own = std::make_unique<Judge>(judge->backend(), number)).get();
      judge->require_sharing();
    } catch (const Unavailable& cause) {
      const std::scoped_lock lock(mutex_);
      if (--benches_[model] == 0) throw;
      return observer_.warn(fmt::format("device {} is left out: {}", number, cause.what()));
    }
    Bench bench{*judge, model};
    do {
      while (Slot* slot = take(model)) {
        serve(*slot, bench);
        if (bench.watch && bench.watch->age() >= batch_.recheck_interval) recheck(bench);
      }
    } while (!abandoned_ && bench.watch && bench.watch->age() >= batch_.recheck_interval / 10 && recheck(bench));
  }

  // Waits for a slot whose reference is done. Null once there will be none.
  Slot* take(const std::string& model) {
    for (std::unique_lock lock(mutex_); !abandoned_; changed_.wait(lock)) {
      std::vector<const Event*> awaited;
      Slot* best = nullptr;
      bool more = false;
      for (Slot& slot : slots_) {
        if (slot.assignment.key.device != model || slot.state == State::done) continue;
        more |= slot.state != State::measuring;
        if (std::ranges::count(awaited, slot.assignment.event) > 0) continue;
        if (slot.assignment.is_reference()) awaited.push_back(slot.assignment.event);
        if (slot.state == State::ready && (best == nullptr || (best->deferred && !slot.deferred))) best = &slot;
      }
      if (best != nullptr) best->state = State::measuring;
      if (best != nullptr || !more) return best;
    }
    return nullptr;
  }

  void serve(Slot& slot, Bench& bench) {
    const Assignment& one = slot.assignment;
    const Descriptor claim = batch_.results.claim(one.key, slot.deferred);
    if (!claim) return locked([&] { slot.deferred = true, slot.state = State::ready; });
    const std::optional<Entry> stored = batch_.results.stored(one.key);
    if (stored && why_due(batch_, one, &*stored).empty()) return finish(slot, stored->ruling.verdict);

    const Judged judged = measure(slot, bench, stored);
    const bool stands = record_with_sources(batch_.results, judged, one.sources, batch_.contest);
    if (stands && std::ranges::any_of(judged.entry.variants,
                                      [](const VariantResult& variant) { return !variant.cases.empty(); }))
      bench.measured.push_back(&slot);
    locked([&] {
      observer_.finished(judged.entry);
      if (!stands) observer_.note("  its earlier entry stands");
    });
    finish(slot, judged.entry.ruling.verdict);
  }

  void finish(Slot& slot, Verdict verdict) {
    locked([&] { slot.verdict = verdict, slot.fraction = 1, slot.state = State::done; });
  }

  Judged measure(Slot& slot, Bench& bench, const std::optional<Entry>& stored) {
    const Assignment& one = slot.assignment;
    if (bench.noise.empty()) bench.noise = noise_on(bench.judge);
    JudgeSettings settings = batch_.settings;
    settings.noise = bench.noise;
    settings.only_variants = variants_to_judge(settings.only_variants, one.key, stored);
    const bool adds_to_stored =
        !settings.only_variants.empty() && stored && stored->fingerprint == one.key.fingerprint;
    if (adds_to_stored && settings.seed.empty()) settings.seed = stored->seed;
    const auto listener = [&](const Progress& progress) { show(slot, progress); };

    Judged judged;
    if (one.is_reference()) {
      const Hush::Turn turn = hush_.quiet();
      judged = bench.judge.judge_reference(*one.event, batch_.contest, settings, listener);
      if (!bench.watch && agenda_.estimate() >= batch_.recheck_interval / 30)
        begin_watch(bench, *one.event, judged.entry);
    } else {
      const Entry reference = batch_.results
                                  .stored({.team = std::string(reference_team),
                                           .operator_name = one.key.operator_name,
                                           .device = one.key.device})
                                  .value_or(Entry{});
      const bool runs = std::ranges::any_of(slot.compiled.variants,
                                            [](const auto& variant) { return variant.second.ruling.accepted(); });
      if (!bench.watch && runs) begin_watch(bench, *one.event, reference);
      judged = bench.judge.judge(one.key.team, *one.event, slot.compiled, batch_.contest, settings, listener);
      add_reference_times(judged.entry, reference);
    }
    if (adds_to_stored) fill_in(judged.entry, *stored);
    return judged;
  }

  static std::string noise_on(Judge& judge) {
    Strings findings;
    for (const Diagnostic& source : judge.sources_of_noise())
      findings.push_back(source.subject + ": " + source.finding);
    return printable(join(findings, "; "));
  }

  void begin_watch(Bench& bench, const Event& event, const Entry& reference) {
    const Hush::Turn turn = hush_.quiet();
    const double change = bench.watch.emplace(bench.judge, batch_, event, reference).change_since_reference();
    if (change == 0 || reference.provenance.judged_at >= began_) return;
    locked([&] {
      observer_.warn(
          fmt::format("the default {}'s time has changed by {:+.0f}% on {} since {}; --force measures every "
                      "entry as the machine is now",
                      event.op->name, 100 * change, bench.model, reference.provenance.judged_at));
    });
  }

  // Returns whether there is more to do. Entries are made due on disk first, so that a kill cannot spare them.
  bool recheck(Bench& bench) {
    const Hush::Turn turn = hush_.quiet();
    const DriftWatch::Drift drift = bench.watch.value().check();
    bench.noise.clear();
    std::vector<Slot*> affected(
        bench.measured.begin() + static_cast<std::ptrdiff_t>(drift.lasting ? 0 : bench.vouched_for),
        bench.measured.end());
    bench.vouched_for = bench.measured.size();
    if (drift.change == 0) return false;
    std::erase_if(affected, [](Slot* slot) { return std::exchange(slot->repeated, true); });
    for (const Slot* slot : affected) batch_.results.make_due(slot->assignment.key);
    locked([&] {
      observer_.warn(fmt::format("{} has drifted by {:+.0f}%{}; {}", bench.model, 100 * drift.change,
                                 drift.lasting ? "" : " and come back",
                                 affected.empty() ? "its entries have been measured twice, and stay as they are"
                                                  : fmt::format("measuring {} entries again", affected.size())));
      for (Slot* slot : affected) slot->state = State::ready, slot->fraction = 0;
    });
    return !affected.empty();
  }

  void show(Slot& slot, const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    slot.fraction = progress.fraction;
    Seconds done{0};
    Seconds all{0};
    for (const Slot& each : slots_)
      done += each.fraction * each.assignment.estimate, all += each.assignment.estimate;
    const Entry& key = slot.assignment.key;
    observer_.progress(done / all,
                       fmt::format("{} {} {} {}", key.backend, key.team, key.operator_name, progress.label));
  }

  Agenda& agenda_;
  const Batch& batch_;
  Observer& observer_;
  const std::string began_ = timestamp();
  Hush hush_;
  std::mutex mutex_;  // guards the slots' states, the benches and the observer
  std::condition_variable changed_;
  std::vector<Slot> slots_;
  std::map<std::string, int> benches_;
  std::atomic<bool> abandoned_ = false;
};

}  // namespace

std::vector<Verdict> carry_out(Agenda& agenda, const Batch& batch, Observer& observer) {
  return agenda.due.empty() ? std::vector<Verdict>{} : Scheduler(agenda, batch, observer).run();
}

bool record_with_sources(const ResultsFolder& results, const Judged& judged, const Sources& sources,
                         const Contest& contest) {
  if (judged.entry.team != reference_team && sources.refusal.empty()) {
    std::map<std::string, std::string> files = sources.headers;
    files[kept_name(judged.entry)] = sources.text;
    results.keep_sources(judged.entry.digest, files);
  }
  if (!contest.file.empty())
    results.keep_sources(judged.entry.provenance.contest_sha256, {{"contest.yaml", contest.text}});
  return results.record(judged);
}

}  // namespace opjudge
