// Draws the list of a team's submissions.
/* exported submissionsView, verdictText, stateText, hasFailed, finalText, gradeOf, addressOfSubmission, quotaText */
/* global node, section, table, textColumn, numberColumn, duration, moment, state, draw, followAddress */

const verdictText = outcome => outcome.verdict.replace("_", " ");

function stateText(submission) {
  if (submission.state === "done") return verdictText(submission) + (submission.outdated ? " under earlier rules" : "");
  if (submission.state === "running") return submission.progress > 0 ? "being checked and timed" : "being compiled";
  return `number ${submission.position} in the queue${submission.earlier ? " to be judged again" : ""}`;
}

const hasFailed = submission => submission.state === "done" && submission.verdict !== "accepted";
const finalText = submission => `failed in the final: ${submission.failed_in_final.replace("_", " ")}`;
// The team's for that operator; undefined unless this is a course.
const gradeOf = ({operator}) => (state.team.grades || []).find(row => row.operator === operator);
const addressOfSubmission = id => `#submission=${id}`;

function quotaText() {
  const day = 24 * 3600 * 1000;
  const {quota: {per_day: most}, now} = state.contest;
  if (!most || state.team.organizer) return "";
  const times = state.submissions.filter(one => !["judge_error", "skipped"].includes(one.verdict))
    .map(one => Date.parse(one.submitted_at)).filter(time => time > Date.parse(now) - day);
  const left = Math.max(most - times.length, 0);
  const next = left > 0 ? "" : ` The next may be sent ${moment(times[times.length - most] + day)}.`;
  return `You have ${left} of ${most} submissions left for these 24 hours, tests included.${next}`;
}

function submissionRows() {
  const wanted = state.wanted.trim().toLowerCase();
  return state.submissions.filter(row => [state.team.organizer ? row.team : "", row.operator, row.file].some(text => text.toLowerCase().includes(wanted))).reverse();
}

function submissionsView() {
  if (!state.team) return null;
  const reopen = row => () => {
    if (location.hash === addressOfSubmission(row.id)) followAddress();
  };
  const opener = row => node("td", {class: "text"},
                             node("a", {id: `open-${row.id}`, href: addressOfSubmission(row.id), onclick: reopen(row)}, row.file),
                             node("span", {class: "mark"}, row.ranked ? row.operator : `${row.operator}, a test`));
  const verdict = row => node("td", {class: hasFailed(row) ? "text verdict" : "text"}, stateText(row),
                              row.failed_in_final && node("span", {class: "mark verdict"}, finalText(row)),
                              (gradeOf(row) || {}).submission === row.id && node("span", {class: "mark stands"}, "decides the grade"),
                              row.stands && node("span", {class: "mark stands"}, gradeOf(row) ? "on the board" : "this version counts"),
                              row.counts === false && node("span", {class: "mark"}, row.deleted ? "deleted" : "does not count"));
  const columns = [
    state.team.organizer && textColumn("Team", row => row.team),
    {...textColumn("File", row => row.file), cell: opener},
    {...textColumn("Verdict", stateText), cell: verdict},
    numberColumn("Speedup", row => row.speedup),
    numberColumn("Time", row => row.time_us, duration),
    {...textColumn("Sent", row => row.submitted_at, null), cell: row => node("td", {}, moment(row.submitted_at))},
  ].filter(Boolean);
  const find = event => {
    state.wanted = event.target.value;
    const caret = event.target.selectionStart;
    draw();
    document.getElementById("find-submission").setSelectionRange(caret, caret);
  };
  const label = state.team.organizer ? "Find a team, operator or file" : "Find an operator or file";
  const {length} = state.submissions;
  return section(state.team.organizer ? "The latest submissions" : "Your submissions",
                 length ? "The time is the geometric mean over the cases. The speed-up is over the reference." : "None yet.", "wide",
                 length > 10 && node("input", {id: "find-submission", type: "search", placeholder: label, "aria-label": label, value: state.wanted, oninput: find}),
                 length > 0 && table("submissions", "Submissions", columns, submissionRows(), {most: 50}));
}
