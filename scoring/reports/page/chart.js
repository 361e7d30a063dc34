// Draws a board's throughput against size.
/* exported chartSection */
/* global node, section, count, figure, swatch, subjectOf, state, draw, hasFloor */

// Cases that differ only in their first size lie on one line.
function groupsOf(board) {
  const groups = new Map();
  board.cases.forEach((each, index) => {
    const subject = subjectOf(each);
    const [axis, size] = subject.find(([, value]) => typeof value === "number") || ["case", index + 1];
    const describe = ([key, value]) => typeof value === "number" ? `${key} = ${value === size ? axis : count(value)}` : value;
    const name = subject.filter(([key]) => key !== axis).map(describe).join(", ");
    groups.set(name, [...groups.get(name) || [], {index, size, axis}].sort((a, b) => a.size - b.size));
  });
  return groups;
}

function plot(board, points, lines) {
  const width = Math.min(560, innerWidth - 40), height = 300, left = 52, bottom = 36;
  const rate = (line, {index}) => board.work[index] / line.times_us[index];
  const rates = lines.flatMap(line => points.map(point => Math.log10(rate(line, point))));
  const low = Math.min(...rates) - 0.1, high = Math.max(...rates) + 0.1;
  const [first, last] = [points[0], points[points.length - 1]].map(point => Math.log(point.size));
  const x = size => left + 16 + (width - left - 40) * (last > first ? (Math.log(size) - first) / (last - first) : 0.5);
  const y = value => 6 + (height - bottom - 6) * (high - Math.log10(value)) / (high - low);
  const steps = high - low > 3 ? [1] : high - low > 0.8 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
  const ticks = [];
  for (let power = Math.floor(low); power <= high; ++power) ticks.push(...steps.map(step => Number(`${step}e${power}`)));
  const labelled = [];
  for (const {size} of points) if (labelled.every(other => x(size) - x(other) > 36)) labelled.push(size);
  return node(
    "svg", {viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${board.unit} against size; the table below has the times`},
    ticks.filter(tick => Math.log10(tick) >= low && Math.log10(tick) <= high).map(tick => [
      node("line", {x1: left, x2: width, y1: y(tick), y2: y(tick)}), node("text", {x: left - 6, y: y(tick) + 4, "text-anchor": "end"}, tick)]),
    labelled.map(size => node("text", {x: x(size), y: height - 20, "text-anchor": "middle"}, count(size))),
    node("text", {x: (left + width) / 2, y: height - 3, "text-anchor": "middle"}, points[0].axis),
    lines.map(line => node(
      "g", {style: `--colour: ${line.colour}`},
      node("polyline", {points: points.map(point => `${x(point.size)},${y(rate(line, point))}`).join(" "), "stroke-dasharray": line.dashes}),
      points.map(point => node("circle", {cx: x(point.size), cy: y(rate(line, point)), r: 3.5},
                               node("title", {}, `${line.team}: ${figure(rate(line, point))} ${board.unit}`))))));
}

// Each of the teams is a row with a `colour`.
function chartSection(board, teams) {
  const groups = groupsOf(board);
  const group = groups.has(state.group) ? state.group : [...groups.keys()][0];
  const reference = board.ranking.filter(row => row.team === "reference").map(row => ({...row, colour: "var(--faint)", dashes: "2 4"}));
  const floor = {team: "the floor", times_us: board.cases.map(each => each.floor_us), colour: "var(--ink)", dashes: "7 4"};
  const lines = [...teams, ...reference, ...hasFloor(board) ? [floor] : []];
  const choose = event => {
    state.group = event.target.value;
    draw();
  };
  const picker = node("select", {id: "group", "aria-label": "Cases", onchange: choose},
                      [...groups.keys()].map(name => node("option", {selected: name === group && ""}, name)));
  return section("Throughput against size", `In ${board.unit}, on logarithmic axes. Tick a team in the ranking to draw it.`, null,
                 groups.size > 1 && picker, plot(board, groups.get(group), lines),
                 node("div", {class: "legend"}, lines.map(line => node("span", {}, swatch(line.colour), line.team))));
}
