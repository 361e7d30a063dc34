// Draws the operators, the standings and the organizer's view.
/* exported operatorView, standingsViews, organizerView */
/* global node, section, table, textColumn, numberColumn, pointsColumn, moment, state, quotation, command */

function operatorView(operator) {
  const starter = name => node("a", {href: `api/v1/operators/${encodeURIComponent(operator.name)}/starters/${encodeURIComponent(name)}`, download: name}, name);
  const tolerances = Object.entries(operator.tolerance).map(([key, value]) => `${key} ${value}`).join(", ");
  return node("details", {},
              node("summary", {}, node("b", {}, operator.name), ` ${operator.summary}`),
              operator.statement.split(/\n\s*\n/).map(part => node(/^\s/m.test(part.trim()) ? "pre" : "p", {class: "statement"}, part)),
              quotation(null, `The interface of ${operator.name}`, operator.interface),
              node("p", {}, `Variants: ${operator.variants.join(", ")}. Weight: ${operator.weight}.`,
                   tolerances && ` Tolerance: ${tolerances}.`, operator.forbid.length > 0 && ` Forbidden: ${operator.forbid.join(", ")}.`),
              operator.starters.length > 0 && node("p", {class: "legend"}, "Starters:", operator.starters.map(starter)));
}

function standingsViews() {
  const board = state.leaderboard;
  if (!board) return [];
  const whole = node("p", {}, node("a", {id: "to-board", href: "board"}, "All boards, with each case's time"));
  const waiting = board.waiting && (board.waiting.length === 1 ? "One entry waits" : `${board.waiting.length} entries wait`);
  const note = [board.frozen_at && `Frozen: it shows only what arrived by ${moment(board.frozen_at)}.`,
                waiting && `${waiting} to be judged, so ranks and points may still change.`].filter(Boolean).join(" ") || null;
  if (board.standings.length === 0) return [section("Standings", note || "Nothing is ranked yet.", "wide", whole)];
  return board.standings.map((standings, index) => {
    const address = row => `board#${new URLSearchParams({device: `${standings.backend}: ${standings.device}`, team: row.team})}`;
    const teamCell = row => node("td", {class: state.team && row.team === state.team.team ? "text own" : "text"},
                                 node("a", {id: `team-${index}-${row.team}`, href: address(row)}, row.team));
    const columns = [{...numberColumn("Rank", row => row.rank, String), down: false},
                     {...textColumn("Team", row => row.team), cell: teamCell}, pointsColumn("Points", row => row.points)];
    return section(`Standings on ${standings.device}`, note, "wide",
                   table(`standings-${index}`, `Standings on ${standings.device}`, columns, standings.ranking, {most: 100}), index === 0 && whole);
  });
}

function organizerView() {
  const view = state.organizer;
  if (!view) return null;
  const rejudge = () => confirm("Judge every team's submissions again? After a change of the rules, that happens by itself.") && command("rejudge");
  const unfreeze = () => confirm("Show everybody the results that arrived after the freeze?") && command("unfreeze");
  return section(
    "For the organizer", `${view.queue.length} submissions are unfinished.`, "wide",
    view.contest_refusal ? node("p", {class: "reason verdict"}, `The contest file is refused, and the old rules stay: ${view.contest_refusal}`) : null,
    node("p", {},
         node("button", {id: "rejudge", class: "action", disabled: view.rejudging, onclick: rejudge}, view.rejudging ? "Rejudging" : "Rejudge all"),
         view.frozen && node("button", {id: "unfreeze", class: "action", onclick: unfreeze}, "Lift the freeze")),
    table("devices", "Devices", [textColumn("Back end", row => row.backend), textColumn("Device", row => row.obstacle || row.device)], view.devices),
    view.queue.length > 0 && table("queue", "Queue", [numberColumn("Place", row => row.position || null, String), textColumn("Team", row => row.team),
                                                      textColumn("State", row => row.state)], view.queue, {most: 50}),
    quotation("rejudge-log", "What the last rejudging changed", view.rejudge_log));
}
