// Questions about the leaderboard's data, and the addresses of its views.
/* exported data, deviceOf, nameOf, keyOf, addressOf, teamLink, rankColumn, teamColumn, wanted, subjectOf, caseName, notesOn, remarksOn, weightOf */
/* exported mostBoards, isServed, reasonLink, isKnownTeam, hasFloor */
/* global node, count, state */

const data = JSON.parse(document.getElementById("data").textContent);
const mostBoards = 12;  // that each get a link, a column or a table of their own
const isServed = location.protocol.startsWith("http") && (location.pathname.endsWith("/board") || location.search === "?board");
const deviceOf = board => `${board.backend}: ${board.device}`;
const nameOf = board => `${board.operator} ${board.variant}${board.outdated ? " (earlier rules)" : ""}`;
const keyOf = board => `${board.operator}-${board.variant}${board.outdated ? `-${board.rules}` : ""}`;
const addressOf = view => `#${new URLSearchParams({device: state.device, ...view})}`;
const wanted = row => row.team.toLowerCase().includes(document.getElementById("filter").value.trim().toLowerCase());
const remarksOn = row => [...row.marks || [], ...row.doubts || []];
const teamLink = team => node("a", {href: addressOf({team})}, team);

// A served board withholds seeds and what an entry printed. The contest's page shows them to the entry's team.
const reasonLink = (board, team) => isServed && node(
  "a", {class: "mark whole-reason", href: `./#${new URLSearchParams({operator: board.operator, team})}`}, "The whole reason, for its team");

function isKnownTeam(team) {
  const lists = [data.disqualified, data.final, data.waiting || [], ...data.boards.flatMap(board => [board.ranking, board.unranked])];
  return lists.some(rows => rows.some(row => row.team === team));
}

// What a point on this board adds to the standings.
function weightOf(board) {
  const operator = data.operators.find(each => each.operator === board.operator);
  return operator && !board.outdated ? operator.weight / operator.variants : 0;
}

function hasFloor(board) {
  return !board.cases.some(each => each.no_floor);
}

function subjectOf(each) {
  return Object.entries(each).filter(([key]) => !["floor_us", "reference_us", "forgeable", "no_floor"].includes(key));
}

function caseName(each) {
  return subjectOf(each).map(([key, value]) => typeof value === "number" ? `${key}=${count(value)}` : value).join(" ") + (each.forgeable ? " †" : "");
}

function rankColumn(rows) {
  const holders = new Map();
  for (const {rank} of rows) holders.set(rank, (holders.get(rank) || 0) + 1);
  const text = ({rank}) => rank === null ? "–" : holders.get(rank) > 1 ? `=${rank}` : rank;
  return {title: "rank", value: row => row.rank, cell: row => node("td", {}, text(row))};
}

function teamColumn(before = () => null, after = () => null) {
  const marks = row => [...row.rank === null && row.team !== "reference" ? ["guest"] : [], ...remarksOn(row)];
  return {title: "team", value: row => row.team, kind: "text pinned", cell: row => node(
    "td", {class: "text pinned"}, before(row), teamLink(row.team), marks(row).map(mark => node("span", {class: "mark"}, mark)), after(row))};
}

// For each team, what the standings should say of it besides its points.
function notesOn(boards) {
  const notes = new Map();
  const add = (team, text) => notes.set(team, [...notes.get(team) || [], text]);
  for (const board of boards.filter(each => !each.outdated)) {
    for (const row of board.unranked) if (row.verdict !== "unsupported") add(row.team, `${nameOf(board)}: ${row.verdict}`);
    for (const row of board.ranking) for (const mark of remarksOn(row)) add(row.team, `${nameOf(board)}: ${mark}`);
  }
  for (const row of data.final.filter(each => deviceOf(each) === state.device && each.rank !== null))
    add(row.team, `${nameOf(row)}: rank ${row.rank} in the final`);
  return notes;
}
