// The views of the standings and of one board.
/* exported standingsView, boardView, waitingView */
/* global node, section, table, figure, duration, count, numberColumn, pointsColumn, textColumn, chartSection */
/* global data, deviceOf, nameOf, rankColumn, teamColumn, wanted, subjectOf, notesOn, mostBoards, reasonLink, state, draw, hasFloor */

const mostLines = 6;

function teamTable(id, label, columns, rows, options) {
  const shown = rows.filter(wanted);
  if (shown.length > 0) return table(id, label, columns, shown, options);
  return node("p", {}, rows.length > 0 ? "No team matches." : data.waiting ? "Nothing is ranked yet." : "No entry was accepted.");
}

// Heads every view while a judging could still change it.
function waitingView(team) {
  if (!data.waiting) return null;
  const rows = data.waiting.filter(row => team ? row.team === team : wanted(row));
  const columns = [textColumn("team", row => row.team), textColumn("operator", row => row.operator),
                   textColumn("back end", row => row.backend), textColumn("why", row => row.why)];
  const amount = data.waiting.length === 1 ? "One entry waits" : `${data.waiting.length} entries wait`;
  return section("Waiting to be judged", `${amount} to be judged, so ranks and points may still change.`, "wide",
                 rows.length > 0 && table("waiting", "Waiting to be judged", columns, rows, {most: 5}));
}

function finalSection(rows) {
  const result = row => row.rank === null ? row.verdict : `rank ${row.rank}`;
  const columns = [{...teamColumn(), cell: row => teamColumn().cell({team: row.team})}, textColumn("board", nameOf),
                   textColumn("result", result), pointsColumn("points", row => row.points)];
  return section("The final", "Each board's leaders were measured again, in turns on one device. It is ranked by itself.", "wide",
                 teamTable("final", "The final", columns, rows));
}

function standingsView(boards) {
  const rows = (data.standings.find(each => deviceOf(each) === state.device) || {ranking: []}).ranking;
  const notes = notesOn(boards);
  const operators = data.operators.filter(({operator}) => boards.some(board => board.operator === operator));
  const notesOf = row => {
    const all = notes.get(row.team) || [];
    return (all.length > 4 ? [...all.slice(0, 3), `and ${all.length - 3} more`] : all).map(note => node("span", {class: "mark"}, note));
  };
  const notesColumn = {title: "notes", kind: "text notes", value: row => (notes.get(row.team) || [null])[0],
                       cell: row => node("td", {class: "text notes"}, notesOf(row))};
  const hasColumns = operators.length <= mostBoards;
  const columns = [
    rankColumn(rows), teamColumn(undefined, row => notes.has(row.team) && node("span", {class: "on-phone"}, notesOf(row))),
    pointsColumn("points", row => row.points),
    ...(hasColumns ? operators : []).map(({operator, weight}) => pointsColumn(weight === 1 ? operator : `${operator} ×${weight}`, row => row.earnings[operator])),
    ...rows.some(row => notes.has(row.team)) ? [notesColumn] : []];
  const finalists = data.final.filter(row => deviceOf(row) === state.device);
  return [
    section("Standings", `${hasColumns ? "Each operator's column is what it adds to the points. " : ""}Choose a team to see why it stands where it does.`, "wide",
            teamTable("standings", "Standings", columns, rows)),
    finalists.length > 0 && finalSection(finalists),
    data.disqualified.length > 0 && section("Disqualified", "These teams have no rank on any board.", "wide", teamTable(
      "disqualified", "Disqualified teams", [teamColumn(), textColumn("reason", row => row.reason)], data.disqualified)),
  ];
}

// A case with no floor has no share.
function shareText(share) {
  if (!(share > 0)) return "";
  return share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
}

function timesSection(board) {
  const subjects = board.cases.map(subjectOf);
  const varies = place => place === 0 || subjects.some(subject => subject[place][1] !== subjects[0][place][1]);
  const columns = board.cases.map((each, index) => {
    const share = row => each.floor_us / row.times_us[index];
    const words = subjects[index].filter((pair, place) => varies(place)).map(([key, value]) => typeof value === "number" ? `${key}=${count(value)}` : value);
    const cell = row => node("td", {class: "fill", style: `--share: ${Math.min(share(row), 1)}`}, duration(row.times_us[index]),
                             node("span", {class: "share"}, each.no_floor ? "" : shareText(share(row))));
    return {title: words.join("\n") + (each.forgeable ? " †" : ""), value: share, cell, down: true};
  });
  return section("Each case", hasFloor(board) ? "Its time, and under that the floor's time as a share of it." : "Its time.", "wide",
                 teamTable("times", "Each case's time", [teamColumn(), ...columns], board.ranking, {kind: "heat", most: 50}));
}

function boardView(board) {
  const candidates = board.ranking.filter(row => row.team !== "reference");
  const picked = state.picked || candidates.filter(wanted).slice(0, 4).map(row => row.team);
  const colourOf = row => `var(--line${picked.indexOf(row.team)})`;
  const toggle = row => () => {
    state.picked = picked.includes(row.team) ? picked.filter(team => team !== row.team) : [...picked, row.team].slice(-mostLines);
    draw();
  };
  const checkbox = row => row.team !== "reference" && node("input", {
    type: "checkbox", id: `draw ${row.team}`, "aria-label": `Draw ${row.team}`, onchange: toggle(row),
    checked: picked.includes(row.team) && "", style: picked.includes(row.team) && `accent-color: ${colourOf(row)}`});
  const columns = [
    rankColumn(board.ranking), teamColumn(checkbox), pointsColumn("points", row => row.points), numberColumn(board.unit, row => row.throughput),
    numberColumn("speed-up", row => row.speedup, ratio => `${figure(ratio)}×`),
    ...board.ranking.some(row => row.rounds) ? [numberColumn("runs", row => row.rounds || 1, String)] : [],
    ...new Set(board.ranking.map(row => row.language)).size > 1 ? [textColumn("language", row => row.language, null)] : []];
  const skipped = (board.skipped_cases || []).map(label => node("p", {}, `Skipped, too large for the device: ${label}`));
  const rejections = [teamColumn(), textColumn("verdict", row => row.verdict, "verdict"),
                      {...textColumn("reason", row => row.reason), cell: row => node("td", {class: "text"}, row.reason, reasonLink(board, row.team))}];
  const note = board.outdated ? "The rules have changed since, so this board adds nothing to the standings."
    : "Geometric means over the cases. The speed-up is over the reference.";
  return [
    section(nameOf(board), note, null, teamTable("ranking", "Ranking", columns, board.ranking), skipped),
    board.cases.length > 0 && chartSection(board, candidates.filter(row => picked.includes(row.team)).map(row => ({...row, colour: colourOf(row)}))),
    board.cases.length > 0 && timesSection(board),
    board.unranked.length > 0 && section("Not ranked", null, "wide", teamTable("unranked", "Not ranked", rejections, board.unranked, {most: 200})),
  ];
}
