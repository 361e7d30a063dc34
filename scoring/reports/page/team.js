// One team's view: where it stands, and why.
/* exported teamView */
/* global remarksOn, node, section, table, figure, duration, moment, numberColumn, pointsColumn, textColumn */
/* global data, deviceOf, nameOf, keyOf, addressOf, caseName, weightOf, mostBoards, reasonLink, state */

const ratioText = ratio => `${figure(ratio)}×`;

function rankText(row, rows) {
  if (row.rank === null) return row.team === "reference" ? "no rank, as the reference" : "no rank, as a guest";
  const others = rows.filter(other => other.rank === row.rank).length - 1;
  const shared = others > 0 ? `, shared with ${others} other${others > 1 ? "s" : ""}` : "";
  return `rank ${row.rank} of ${rows.filter(other => other.rank !== null).length}${shared}`;
}

// The team's part in a board: its row or its rejection, if it has either.
function partIn(board, team) {
  const row = board.ranking.find(each => each.team === team);
  const leader = board.ranking.find(each => each.rank === 1);
  const behind = leader ? Math.max(leader.points - (row ? row.points : 0), 0) * weightOf(board) : 0;
  return {board, row, leader, behind, rejection: board.unranked.find(each => each.team === team)};
}

function summarySection(team, parts) {
  const rows = (data.standings.find(each => deviceOf(each) === state.device) || {ranking: []}).ranking;
  const standing = rows.find(row => row.team === team);
  const ban = data.disqualified.find(row => row.team.toLowerCase() === team.toLowerCase());
  const headline = ban ? `Disqualified: ${ban.reason}`
    : standing ? `${standing.points.toFixed(2)} points; ${rankText(standing, rows)}.` : "It has nothing in the standings on this device.";
  const finals = data.final.filter(row => row.team === team && deviceOf(row) === state.device)
    .map(row => `The final of ${nameOf(row)}: ${row.rank === null ? row.verdict : `rank ${row.rank}`}.`);
  const place = ({board, row, rejection}) => row ? [rankText(row, board.ranking), ...remarksOn(row)].join("; ") : rejection ? rejection.verdict : "not entered";
  const columns = [
    {...textColumn("board", part => nameOf(part.board), "text pinned"),
     cell: ({board}) => node("td", {class: "text pinned"}, node("a", {href: addressOf({board: keyOf(board)})}, nameOf(board)))},
    textColumn("place", place), pointsColumn("points there", ({row}) => row && row.points),
    pointsColumn("adds", ({board, row}) => row ? row.points * weightOf(board) : 0), pointsColumn("behind its leader", part => part.behind)];
  return section(team, null, "wide", node("p", {class: "headline"}, [headline, ...finals].join(" ")), lossText(parts),
                 table("boards", `${team} on each board`, columns, parts, {most: 50}));
}

function lossText(parts) {
  const {board, row, leader, behind, rejection} = parts.reduce((worst, part) => part.behind > worst.behind ? part : worst, {behind: 0});
  if (behind === 0) return null;
  const start = `It loses most on ${nameOf(board)}, ${behind.toFixed(2)} points against ${leader.team}`;
  if (!row) return node("p", {id: "loss"}, `${start}, since ${rejection ? `its verdict there is ${rejection.verdict}` : "it has no entry there"}.`);
  const ratios = row.times_us.map((time, index) => time / leader.times_us[index]);
  const worst = ratios.indexOf(Math.max(...ratios));
  return node("p", {id: "loss"}, `${start}. Its worst case there is ${caseName(board.cases[worst])}, which takes ${ratioText(ratios[worst])} as long.`);
}

function casesSection({board, row, leader}) {
  const rival = leader || row;
  const rows = board.cases.map((each, index) => ({name: caseName(each), own: row.times_us[index], leader: rival.times_us[index], ...each}));
  const columns = [
    textColumn("case", each => each.name, "text pinned"), numberColumn("time", each => each.own, duration),
    numberColumn("leader", each => each.leader, duration), numberColumn("over leader", each => each.own / each.leader, ratioText),
    numberColumn("reference", each => each.reference_us, duration), numberColumn("floor", each => each.no_floor ? null : each.floor_us, duration)];
  return section(nameOf(board), leader && `The leader is ${leader.team}.`, null, table(`cases-${keyOf(board)}`, `Cases of ${nameOf(board)}`, columns, rows));
}

function rejectionSection({board, rejection}) {
  return section(nameOf(board), null, null, node("p", {class: "verdict"}, rejection.verdict), node("div", {class: "reason"}, rejection.reason),
                 reasonLink(board, rejection.team));
}

function versionsSection(team) {
  const rows = data.versions.filter(each => each.team === team && each.device === state.device.replace(/^[^:]*: /, ""))
    .flatMap(({operator, list}) => list.map(([sent, verdict, time, stands]) => ({operator, sent, verdict, time, stands})))
    .sort((a, b) => b.sent.localeCompare(a.sent));
  const columns = [
    {...textColumn("sent", row => row.sent, "text pinned"), cell: row => node("td", {class: "text pinned"}, row.sent ? moment(row.sent) : "not recorded")},
    textColumn("operator", row => row.operator, null), textColumn("verdict", row => row.verdict, null),
    numberColumn("mean time", row => row.time || null, duration), textColumn("counts", row => row.stands ? "yes" : "", null)];
  return rows.length > 0 && section("Versions", "The time is the geometric mean over the cases by which that version was last judged.", "wide",
                                    table("versions", "Versions", columns, rows));
}

function teamView(team, boards) {
  const parts = boards.map(board => partIn(board, team)).filter(part => !part.board.outdated || part.row || part.rejection);
  const timed = parts.filter(part => part.row);
  const worstParts = timed.length > mostBoards ? timed.sort((a, b) => b.behind - a.behind).slice(0, mostBoards) : timed;
  return [
    summarySection(team, parts),
    ...parts.filter(part => part.rejection && part.rejection.verdict !== "unsupported").map(rejectionSection),
    ...worstParts.map(casesSection),
    team !== "reference" && versionsSection(team),
  ];
}
