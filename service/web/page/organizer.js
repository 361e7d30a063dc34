// Draws the organizer's view, from which the usual jobs are done.
/* exported organizerView */
/* global node, section, table, textColumn, numberColumn, quotation, ask, download, state, draw, refresh */

// One at a time. Its outcome stays in view until the next begins.
async function doJob(doing, done, job) {
  if (state.job.isRunning) return;
  state.job = {text: doing, isRunning: true};
  draw();
  await job().then(() => { state.job = {text: done}; }, error => { state.job = {text: error.message, hasFailed: true}; });
  await refresh();
}

const command = (name, done) => doJob("Asking…", done, () => ask(`organizer/${name}`, {method: "POST"}));
const save = (name, file) => doJob(`Preparing ${file}…`, `Your browser has ${file}.`, () => download(`organizer/${name}`, file));

function rejudge() {
  const {team = "", operator = ""} = state.scope;
  const what = `${team ? `the submissions of ${team}` : "every team's submissions"}${operator && ` for ${operator}`}`;
  if (!confirm(`Judge ${what} again? After a change of the rules, that happens by itself.`)) return;
  state.scope = {};
  command(`rejudge?team=${encodeURIComponent(team)}&operator=${encodeURIComponent(operator)}`, `Asked to judge ${what} again.`);
}

function scopePicker(key, title, names) {
  const option = (value, text) => node("option", {value, selected: value === (state.scope[key] || "") && ""}, text);
  return node("label", {}, title, node("select", {id: `rejudge-${key}`, onchange: event => { state.scope[key] = event.target.value; }},
                                       option("", "All"), names.map(name => option(name, name))));
}

function organizerView() {
  const view = state.organizer;
  if (!view) return null;
  const button = (id, text, onclick) => node("button", {id, class: "action quiet", onclick}, text);
  const freeze = () => confirm("Hide from the public board all that arrives from now on?") && command("freeze", "The public board is frozen.");
  const unfreeze = () => confirm("Show everybody the results that arrived after the freeze?") && command("unfreeze", "The freeze is lifted.");
  const queue = [numberColumn("Place", row => row.position || null, String), textColumn("Team", row => row.team), textColumn("File", row => row.file),
                 textColumn("Operator", row => row.operator), textColumn("State", row => row.state)];
  const note = [view.queue.length === 1 ? "One submission is unfinished." : `${view.queue.length} submissions are unfinished.`,
                view.rejudging && "Some are being judged again.", view.frozen && "The public board is frozen; yours is not."];
  return section(
    "For the organizer", note.filter(Boolean).join(" "), "wide",
    view.contest_refusal ? node("p", {class: "reason verdict"}, `The contest file is refused, and the old rules stay: ${view.contest_refusal}`) : null,
    node("div", {}, button("get-grades", "Download the grades", () => save("grades", "grades.csv")),
         button("get-people", "Download them for each person", () => save("grades?per_person=1", "grades-per-person.csv")),
         button("get-backup", "Download a backup", () => save("backup", "backup.tar.gz")),
         button("freeze", view.frozen ? "Lift the freeze" : "Freeze the board", view.frozen ? unfreeze : freeze)),
    node("div", {class: "controls"}, scopePicker("team", "Team", view.teams), scopePicker("operator", "Operator", state.operators.map(({name}) => name)),
         button("rejudge", "Judge again", rejudge)),
    node("p", {id: "job", class: state.job.hasFailed ? "reason verdict" : "statement", role: "status"}, state.job.text),
    table("devices", "Devices", [textColumn("Back end", row => row.backend), textColumn("Device", row => row.obstacle || row.device)], view.devices),
    view.queue.length > 0 && table("queue", "Queue", queue, view.queue, {most: 50}),
    quotation("rejudge-log", "What the last rejudging changed", view.rejudge_log));
}
