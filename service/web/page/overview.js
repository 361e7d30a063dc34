// Draws the team's grades and the standings.
/* exported gradesView, standingsViews */
/* global node, section, table, textColumn, numberColumn, pointsColumn, moment, state */

function gradesView() {
  const grades = state.team && state.team.grades || [];
  const gradeCell = row => node("td", {}, `${row.grade === null ? "-" : row.grade}${row.out_of ? ` of ${row.out_of}` : ""}`);
  const operatorCell = row => node("td", {class: "text"}, row.operator, row.note && node("span", {class: "mark"}, row.note));
  const columns = [{...textColumn("Operator", row => row.operator), cell: operatorCell}, {...numberColumn("Grade", row => row.grade), cell: gradeCell}];
  return grades.length > 0 && section("Your grades", null, "wide", table("grades", "Grades", columns, grades, {most: 50}));
}

function standingsViews() {
  const board = state.leaderboard;
  if (!board) return state.boardNeedsToken ? [section("Standings", "Sign in to see the board.", "wide")] : [];
  const page = state.team ? "?board" : "board";  // see showBoard
  const whole = node("p", {}, node("a", {id: "to-board", href: page}, "All boards, with each case's time"));
  const waiting = board.waiting && (board.waiting.length === 1 ? "One entry waits" : `${board.waiting.length} entries wait`);
  const note = [board.frozen_at && `Frozen: it shows only what arrived by ${moment(board.frozen_at)}.`,
                waiting && `${waiting} to be judged, so ranks and points may still change.`].filter(Boolean).join(" ") || null;
  if (board.standings.length === 0) return [section("Standings", note || "Nothing is ranked yet.", "wide", whole)];
  return board.standings.map((standings, index) => {
    const address = row => `${page}#${new URLSearchParams({device: `${standings.backend}: ${standings.device}`, team: row.team})}`;
    const teamCell = row => node("td", {class: state.team && row.team === state.team.team ? "text own" : "text"},
                                 node("a", {id: `team-${index}-${row.team}`, href: address(row)}, row.team));
    const columns = [{...numberColumn("Rank", row => row.rank, String), down: false},
                     {...textColumn("Team", row => row.team), cell: teamCell}, pointsColumn("Points", row => row.points)];
    return section(`Standings on ${standings.device}`, note, "wide",
                   table(`standings-${index}`, `Standings on ${standings.device}`, columns, standings.ranking, {most: 100}), index === 0 && whole);
  });
}
