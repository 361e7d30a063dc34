// Draws a team's submissions, and the one that is chosen.
/* exported submissionsView, chosenView, quotation */
/* global node, section, table, textColumn, numberColumn, figure, duration, count, moment, state, choose, showFiles */

const verdictText = outcome => outcome.verdict.replace("_", " ");

function stateText(submission) {
  if (submission.state === "done") return verdictText(submission) + (submission.outdated ? " under earlier rules" : "");
  if (submission.state === "running") return submission.progress > 0 ? "being checked and timed" : "being compiled";
  return `number ${submission.position} in the queue${submission.earlier ? " to be judged again" : ""}`;
}

// What a verdict alone would not tell its team.
function remarksOn(submission) {
  return [submission.waiting && `It waits to be judged: ${submission.waiting}.`,
          submission.earlier && `Its earlier verdict was ${verdictText(submission.earlier)}.`,
          submission.counts === false && "It does not count, since it was withdrawn or lies outside the contest's times."].filter(Boolean);
}

const hasFailed = submission => submission.state === "done" && submission.verdict !== "accepted";

function quotation(id, title, text) {
  return text ? [node("h3", {}, title), node("pre", {id, class: "quotation", tabindex: 0, role: "region", "aria-label": title}, text)] : null;
}

function submissionsView() {
  if (!state.team) return null;
  const opener = row => node("td", {class: "text"},
                             node("button", {id: `open-${row.id}`, class: "link", onclick: () => choose(row.id)}, row.file),
                             node("span", {class: "mark"}, row.ranked ? row.operator : `${row.operator}, a test`));
  const columns = [
    state.team.organizer && textColumn("Team", row => row.team),
    {...textColumn("File", row => row.file), cell: opener},
    {...textColumn("Sent", row => row.submitted_at), cell: row => node("td", {class: "text"}, moment(row.submitted_at))},
    {...textColumn("Verdict", stateText), cell: row => node("td", {class: hasFailed(row) ? "text verdict" : "text"}, stateText(row),
                                                                 row.counts === false && node("span", {class: "mark"}, "does not count"))},
    numberColumn("Speedup", row => row.speedup),
  ].filter(Boolean);
  const rows = [...state.submissions].reverse();
  return section(state.team.organizer ? "All submissions" : "Your submissions",
                 rows.length ? "The speedup is over the reference, the default implementation." : "None yet.", "wide",
                 rows.length > 0 && table("submissions", "Submissions", columns, rows, {most: 50}));
}

function caseTable(entry) {
  const figures = ["time_us", "noise", "samples", "reference_us", "floor_us", "throughput", "second_clock_us", "tolerance_used", "own_share", "unverified_us",
                   "provable_us"];
  const name = (variant, result) => [variant.variant, ...Object.entries(result).filter(([key]) => !figures.includes(key))
    .map(([key, value]) => `${key}=${typeof value === "number" ? count(value) : value}`)].join(" ");
  const rows = entry.variants.flatMap(variant => (variant.cases || []).map(result => ({...result, name: name(variant, result)})));
  const columns = [textColumn("Case", row => row.name), numberColumn("Time", row => row.time_us, duration),
                   numberColumn("Reference", row => row.reference_us || null, duration), numberColumn("Floor", row => row.floor_us || null, duration)];
  return rows.length > 0 && table("cases", "Times", columns, rows);
}

function chosenView() {
  const chosen = state.chosen;
  if (!chosen) return null;
  const entry = chosen.entry;
  const outcome = chosen.speedup ? `, ${figure(chosen.speedup)} times as fast as the reference` : "";
  const otherReasons = entry ? entry.variants.filter(variant => variant.reason && !chosen.reason.includes(variant.reason)) : [];
  const view = section(
    `${chosen.file}, sent ${moment(chosen.submitted_at)}`, entry && `Judged on ${entry.device}.`, "wide",
    node("p", {id: "state", class: hasFailed(chosen) ? "headline verdict" : "headline", role: "status"}, stateText(chosen) + outcome),
    remarksOn(chosen).map(remark => node("p", {}, remark)),
    chosen.state === "running" && node("progress", {value: chosen.progress || null, "aria-label": "Progress"}),
    chosen.reason ? node("pre", {id: "reason", class: "reason"}, chosen.reason) : null,
    otherReasons.map(variant => node("pre", {class: "reason"}, `${variant.variant}: ${variant.reason}`)),
    entry && (entry.warnings || []).map(warning => node("p", {class: "reason"}, `Warning: ${warning}`)),
    entry && caseTable(entry),
    quotation("compile-log", "What the compiler printed", chosen.compile_log),
    quotation("run-log", "What the submission printed", chosen.run_log),
    state.files ? Object.entries(state.files).flatMap(([path, text], index) => quotation(`file-${index}`, path, text))
      : node("button", {id: "show-files", class: "more", onclick: showFiles}, "Show its source"));
  view.id = "chosen";
  view.querySelector("h2").id = "chosen-title";
  return view;
}
