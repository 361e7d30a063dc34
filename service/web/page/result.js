// Draws the chosen submission: its result, what it counts for, and what to do next.
/* exported chosenView, quotation */
/* global node, section, table, textColumn, numberColumn, figure, duration, count, moment, state, showFiles */
/* global verdictText, stateText, hasFailed, finalText, gradeOf, addressOfSubmission, diagnosticsOf, diagnosticNode, openInEditor, extensionsOf */

const adviceByVerdict = {
  wrong_answer: "Repeat the case that failed, mend the kernel, and test it before you submit again.",
  compile_error: "Mend the errors below, and test it before you submit again.",
  runtime_error: "It crashed or raised an error. Look for an access out of bounds at the size that is named.",
  time_limit: "A call took too long. Look for a loop that does not end at the size that is named.",
  memory_limit: "It held more memory than is allowed. Free what each call allocates, or allocate once.",
  rule_violation: "It did something that the rules forbid. Take that out, and submit again.",
  unsupported: "It declined every variant. Implement at least one.",
  skipped: "No device here can run it. Send it in another language, or ask the organizer.",
  judge_error: "The fault is the judge's, not yours. It is tried again by itself, and takes nothing from your quota.",
};

function quotation(id, title, text) {
  return text ? [node("h3", {}, title), node("pre", {id, class: "quotation", tabindex: 0, role: "region", "aria-label": title}, text)] : null;
}

const linkTo = other => node("a", {href: addressOfSubmission(other.id)}, `the one sent ${moment(other.submitted_at)}`);

function worthForGrade(submission, {operator, grade, out_of: highest, note, submission: deciding}) {
  const said = `Your grade for ${operator} is ${grade}${highest ? ` out of ${highest}` : ""}${note && ` (${note})`}.`;
  if (submission.state !== "done") return [`It is submitted for ${operator}, where your best version earns the grade.`];
  if (deciding === submission.id) return [`${said} This is your best version.`];
  const best = state.submissions.find(other => other.id === deciding);
  return best ? [`${said} Your best version is `, linkTo(best), ", and this one does not lower the grade."] : [`${said} No version is accepted yet.`];
}

function worthOf(submission) {
  const {operator} = submission;
  if (!submission.ranked) return [`This is a test, so it earns no points.${submission.verdict === "accepted" && !state.team.organizer ? " Submit it to have it ranked." : ""}`];
  if (submission.counts === false) return ["It does not count, since it was deleted or lies outside the contest's times."];
  if (state.team.disqualified != null) return ["It earns nothing, since your team is disqualified."];
  if (gradeOf(submission)) return worthForGrade(submission, gradeOf(submission));
  if (submission.state !== "done") return [`It is submitted for ${operator}, where the ${state.contest.keep} version counts.`];
  if (submission.stands && !hasFailed(submission)) return [`This is the version that counts for ${operator}.`];
  const others = state.submissions.filter(other => other.id !== submission.id && other.team === submission.team && other.operator === operator);
  if (submission.stands) {
    const accepted = others.filter(other => other.ranked && other.verdict === "accepted").pop();
    return [`This is the version that counts for ${operator}, so what failed in it earns no points.`,
            accepted && [" To get them back, submit ", linkTo(accepted), " again."]];
  }
  const standing = others.find(other => other.stands);
  return standing ? [`It does not count for ${operator}: the ${state.contest.keep} version does, which is `, linkTo(standing), "."] : [`It is not the version that counts for ${operator}.`];
}

// What a verdict alone would not tell its team.
function remarksOn(submission) {
  return [state.resentId === submission.id && "You had sent the same files before, so this is that submission. Nothing was taken from your quota.",
          submission.waiting && `It waits to be judged: ${submission.waiting}.`,
          submission.earlier && `Its earlier verdict was ${verdictText(submission.earlier)}.`,
          adviceByVerdict[submission.verdict]].filter(Boolean);
}

const typedForm = word => /^[\w./=-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`;

function caseTable(entry) {
  const figures = ["time_us", "noise", "samples", "reference_us", "floor_us", "throughput", "second_clock_us", "tolerance_used", "own_share", "unverified_us", "provable_us", "no_floor"];
  const name = (variant, result) => [variant.variant, ...Object.entries(result).filter(([key]) => !figures.includes(key))
    .map(([key, value]) => `${key}=${typeof value === "number" ? count(value) : value}`)].join(" ");
  const rows = entry.variants.flatMap(variant => (variant.cases || []).map(result => ({...result, name: name(variant, result)})));
  const columns = [textColumn("Case", row => row.name), numberColumn("Time", row => row.time_us, duration),
                   numberColumn("Reference", row => row.reference_us || null, duration), numberColumn("Floor", row => row.no_floor ? null : row.floor_us, duration)];
  const tooShort = rows.find(row => row.time_us < row.provable_us);
  const least = tooShort && duration(tooShort.provable_us);
  return rows.length > 0 && [table("cases", "Times", columns, rows),
                             least && node("p", {}, `For points and speed-ups, a time under ${least} counts as ${least}, the reference's too.`)];
}

function listing(path, text, index) {
  const errors = diagnosticsOf(state.chosen, path);
  const line = (code, place) => node("li", {class: errors.has(place + 1) && "faulty"}, code, errors.has(place + 1) && diagnosticNode(errors.get(place + 1)));
  return [node("h3", {}, path),
          node("ol", {id: `file-${index}`, class: "listing quotation", tabindex: 0, "aria-label": path}, text.replace(/\n$/, "").split(/\r?\n/).map(line))];
}

function sourceView({operator, file}) {
  const {files} = state;
  if (!files) return null;
  const rules = state.operators.find(({name}) => name === operator);
  const fitsEditor = Object.keys(files).length === 1 && rules && extensionsOf(rules).some(extension => file.toLowerCase().endsWith(extension));
  return node("div", {}, state.showsFiles && Object.entries(files).map(([path, text], index) => listing(path, text, index)),
              !state.showsFiles && node("button", {id: "show-files", class: "more", onclick: showFiles}, "Show its source"),
              fitsEditor && node("button", {id: "edit", class: "more", onclick: () => openInEditor(operator, file, Object.values(files)[0])}, "Open it in the editor"));
}

function chosenView() {
  const chosen = state.chosen;
  if (!chosen) return null;
  const entry = chosen.entry;
  const speed = chosen.speedup ? `, ${figure(chosen.speedup)} times as fast as the reference` : "";
  const outcome = chosen.failed_in_final ? `, but ${finalText(chosen)}` : speed;
  const otherReasons = entry ? entry.variants.filter(variant => variant.reason && !chosen.reason.includes(variant.reason)) : [];
  const about = [state.team.organizer && `By ${chosen.team}.`, `For ${chosen.operator}.`, entry && `Judged on ${entry.device}.`, `Its id is ${chosen.id}.`];
  const view = section(
    `${chosen.file}, sent ${moment(chosen.submitted_at)}`, about.filter(Boolean).join(" "), "wide",
    node("p", {id: "state", class: hasFailed(chosen) || chosen.failed_in_final ? "headline verdict" : "headline", role: "status"}, stateText(chosen) + outcome),
    node("p", {id: "worth", class: "statement"}, worthOf(chosen)),
    remarksOn(chosen).map(remark => node("p", {}, remark)),
    chosen.state === "running" && node("progress", {value: chosen.progress || null, "aria-label": "Progress"}),
    chosen.reason ? node("pre", {id: "reason", class: "reason"}, chosen.reason) : null,
    otherReasons.map(variant => node("pre", {class: "reason"}, `${variant.variant}: ${variant.reason}`)),
    chosen.repeat && quotation("repeat", "To repeat only that case on your own machine", chosen.repeat.map(typedForm).join(" ")),
    entry && (entry.warnings || []).map(warning => node("p", {class: "reason"}, `Warning: ${warning}`)),
    entry && caseTable(entry),
    quotation("compile-log", "What the compiler printed", chosen.compile_log),
    quotation("run-log", "What the submission printed", chosen.run_log),
    sourceView(chosen));
  view.id = "chosen";
  view.querySelector("h2").id = "chosen-title";
  return view;
}
