// Draws the leaderboard. All text reaches the page as text nodes, so no name can become markup.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const [devicePicker, filter] = ["device", "filter"].map(id => document.getElementById(id));
const deviceOf = board => `${board.backend}: ${board.device}`;
const nameOf = board => `${board.operator} ${board.variant}${board.outdated ? " (earlier rules)" : ""}`;
const mostLines = 6;
const state = {sorts: {}, picked: null, group: null};

function node(tag, attributes = {}, ...children) {
  const drawn = ["svg", "g", "line", "polyline", "circle", "text", "title"].includes(tag);
  const made = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) made[key] = value;
    else if (value != null) made.setAttribute(key, value);
  }
  for (const child of children.flat()) if (child != null) made.append(child);
  return made;
}

const figure = value => value == null ? "" : value >= 1000 ? value.toFixed(0) : value.toPrecision(4);
const wanted = row => row.team.toLowerCase().includes(filter.value.trim().toLowerCase());
const swatch = colour => node("span", {class: "swatch", style: `--colour: ${colour}`});

function count(value) {
  if (typeof value !== "number") return value;
  if (value > 16384 && Number.isInteger(Math.log2(value))) return `2^${Math.log2(value)}`;
  return value % 1e6 === 0 ? `${value / 1e6}M` : String(value);
}

// A column has a title and a value to sort by, and may have its own cell, or be text, or sort downwards first.
function table(id, columns, rows, kind = "") {
  const sort = state.sorts[id];
  const shown = rows.filter(wanted);
  if (sort) {
    const {value} = columns[sort.column];
    const order = (a, b) => typeof a === "string" ? a.localeCompare(b, undefined, {numeric: true}) : a - b;
    shown.sort((a, b) => (value(a) == null) - (value(b) == null) || sort.sign * order(value(a) ?? 0, value(b) ?? 0));
  }
  const heading = (column, index) => node(
    "th", {class: column.text && "text", "aria-sort": sort?.column === index ? (sort.sign > 0 ? "ascending" : "descending") : null},
    node("button", {id: `${id}-${index}`, onclick: () => {
      state.sorts[id] = {column: index, sign: sort?.column === index ? -sort.sign : column.down ? -1 : 1};
      draw();
    }}, column.title));
  const cell = (column, row) => column.cell?.(row) ?? node("td", {class: column.text && "text"}, column.value(row));
  const line = row => node("tr", {class: row.rank === null ? "guest" : row.rank === 1 ? "leader" : null}, columns.map(column => cell(column, row)));
  if (shown.length === 0) return node("p", {}, rows.length > 0 ? "No team matches." : "No entry was accepted.");
  return node("div", {class: "scroll", id}, node("table", {class: kind}, node("thead", {}, node("tr", {}, columns.map(heading))), node("tbody", {}, shown.map(line))));
}

const rankColumn = {title: "rank", value: row => row.rank};
const teamColumn = {title: "team", value: row => row.team, text: true};
const numberColumn = (title, value, text = figure) => ({title, value, down: true, cell: row => node("td", {}, value(row) == null ? "" : text(value(row)))});
const pointsColumn = (title, value) => numberColumn(title, value, points => points.toFixed(2));
const section = (title, note, kind, ...children) => node("section", {class: kind}, node("h2", {}, title), note && node("p", {}, note), ...children);

function standingsView(standings) {
  const rows = standings?.ranking ?? [];
  const operators = [...new Set(rows.flatMap(row => Object.keys(row.earnings)))].sort();
  const columns = [rankColumn, teamColumn, pointsColumn("points", row => row.points), ...operators.map(name => pointsColumn(name, row => row.earnings[name]))];
  return [section("Standings", "The weighted sum over operators. Teams that the noise cannot tell apart share a rank.", "wide", table("standings", columns, rows))];
}

// Cases that differ only in their first size lie on one line.
function groupsOf(board) {
  const groups = new Map();
  board.cases.forEach(({subject}, index) => {
    const entries = Object.entries(subject);
    const [axis, size] = entries.find(([, value]) => typeof value === "number") ?? ["case", index + 1];
    const name = entries.filter(([key]) => key !== axis).map(([key, value]) => typeof value === "number" ? `${key} = ${value === size ? axis : count(value)}` : value).join(", ");
    groups.set(name, [...groups.get(name) ?? [], {index, size, axis}].sort((a, b) => a.size - b.size));
  });
  return groups;
}

function plot(board, points, lines) {
  const width = Math.min(560, innerWidth - 40), height = 300, left = 52, bottom = 36;
  const rate = (line, {index}) => board.cases[index].work / line.times[index];
  const rates = lines.flatMap(line => points.map(point => Math.log10(rate(line, point))));
  const low = Math.min(...rates) - 0.1, high = Math.max(...rates) + 0.1;
  const [first, last] = [points[0], points.at(-1)].map(point => Math.log(point.size));
  const x = size => left + 16 + (width - left - 40) * (last > first ? (Math.log(size) - first) / (last - first) : 0.5);
  const y = value => 6 + (height - bottom - 6) * (high - Math.log10(value)) / (high - low);
  const steps = high - low > 3 ? [1] : high - low > 0.8 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
  const ticks = [];
  for (let power = Math.floor(low); power <= high; ++power) ticks.push(...steps.map(step => Number(`${step}e${power}`)));
  let labelled = -Infinity;
  return node(
    "svg", {viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${board.unit} against size`},
    ticks.filter(tick => Math.log10(tick) >= low && Math.log10(tick) <= high).flatMap(tick => [
      node("line", {x1: left, x2: width, y1: y(tick), y2: y(tick)}), node("text", {x: left - 6, y: y(tick) + 4, "text-anchor": "end"}, tick)]),
    points.filter(({size}) => x(size) - labelled > 36 && (labelled = x(size))).map(({size}) => node("text", {x: x(size), y: height - 20, "text-anchor": "middle"}, count(size))),
    node("text", {x: (left + width) / 2, y: height - 3, "text-anchor": "middle"}, points[0].axis),
    lines.map(line => node(
      "g", {style: `--colour: ${line.colour}`},
      node("polyline", {points: points.map(point => `${x(point.size)},${y(rate(line, point))}`).join(" "), "stroke-dasharray": line.dashes}),
      points.map(point => node("circle", {cx: x(point.size), cy: y(rate(line, point)), r: 3.5}, node("title", {}, `${line.team}: ${figure(rate(line, point))} ${board.unit}`))))));
}

function chartSection(board, teams) {
  const groups = groupsOf(board);
  const group = groups.has(state.group) ? state.group : [...groups.keys()][0];
  const reference = board.ranking.filter(row => row.team === "reference").map(row => ({...row, colour: "var(--faint)", dashes: "2 4"}));
  const lines = [...teams, ...reference, {team: "the floor", times: board.cases.map(each => each.floor), colour: "var(--ink)", dashes: "7 4"}];
  const picker = node("select", {id: "group", "aria-label": "Cases", onchange: () => { state.group = picker.value; draw(); }},
                      [...groups.keys()].map(name => node("option", {selected: name === group ? "" : null}, name)));
  return section("Throughput against size", `In ${board.unit}, on logarithmic axes. The floor is the least time that the device needs.`, null,
                 groups.size > 1 ? picker : null, plot(board, groups.get(group), lines),
                 node("div", {class: "legend"}, lines.map(line => node("span", {}, swatch(line.colour), line.team))));
}

function shareSection(board) {
  const varying = Object.keys(board.cases[0].subject).filter((key, place) => place === 0 || board.cases.some(each => each.subject[key] !== board.cases[0].subject[key]));
  const columns = board.cases.map(({subject, floor}, index) => {
    const value = row => floor / row.times[index];
    const title = varying.map(key => typeof subject[key] === "number" ? `${key}=${count(subject[key])}` : subject[key]).join("\n");
    const cell = row => node("td", {class: "fill", style: `--share: ${Math.min(value(row), 1)}`, title: `${figure(row.times[index])} us`}, `${(100 * value(row)).toFixed(value(row) < 0.1 ? 1 : 0)}%`);
    return {title, value, cell, down: true};
  });
  return section("Share of the floor", "The floor's time over the team's, for each case.", "wide", table("shares", [teamColumn, ...columns], board.ranking, "heat"));
}

function boardView(board) {
  const candidates = board.ranking.filter(row => row.team !== "reference");
  const picked = state.picked ?? candidates.filter(wanted).slice(0, 4).map(row => row.team);
  const teams = candidates.filter(row => picked.includes(row.team)).map(row => ({...row, colour: `var(--line${picked.indexOf(row.team)})`}));
  const toggle = row => () => {
    state.picked = picked.includes(row.team) ? picked.filter(team => team !== row.team) : [...picked, row.team].slice(-mostLines);
    draw();
  };
  const team = {...teamColumn, cell: row => {
    const colour = teams.find(each => each.team === row.team)?.colour;
    const name = row.team === "reference" ? row.team : node("button", {id: `team-${board.ranking.indexOf(row)}`, onclick: toggle(row), "aria-pressed": Boolean(colour)}, colour && swatch(colour), row.team);
    return node("td", {class: "text"}, name, (row.marks ?? []).map(mark => node("span", {class: "mark"}, mark)));
  }};
  const columns = [rankColumn, team, pointsColumn("points", row => row.points), numberColumn(board.unit, row => row.throughput), numberColumn("speed-up", row => row.speedup, ratio => `${figure(ratio)}×`)];
  const skipped = (board.skipped_cases ?? []).map(label => node("p", {}, `Skipped, too large for the device: ${label}`));
  const verdict = {title: "verdict", value: row => row.verdict, cell: row => node("td", {class: "verdict"}, row.verdict)};
  const reason = {title: "reason", value: row => row.reason, text: true, cell: row => node("td", {class: "text"}, row.reason)};
  return [
    section(nameOf(board), "Geometric means over the cases. Choose a team to draw it.", null, table("ranking", columns, board.ranking), skipped),
    board.cases.length > 0 && chartSection(board, teams),
    board.cases.length > 0 && shareSection(board),
    board.unranked.length > 0 && section("Not ranked", null, "wide", table("unranked", [teamColumn, verdict, reason], board.unranked)),
  ].filter(Boolean);
}

function draw() {
  const boards = data.boards.filter(board => deviceOf(board) === devicePicker.value);
  const anchor = board => `#${encodeURIComponent(nameOf(board).replaceAll(" ", "-"))}${board.outdated ? board.rules : ""}`;
  const board = boards.find(each => anchor(each) === location.hash);
  const link = (target, name, current) => node("a", {href: target, "aria-current": current ? "page" : null}, name);
  document.querySelector("nav").replaceChildren(link("#standings-of-all", "Standings", !board), ...boards.map(each => link(anchor(each), nameOf(each), each === board)));

  const focused = document.activeElement.id;
  const scrolled = [...document.querySelectorAll(".scroll")].map(box => [box.id, box.scrollLeft, box.scrollTop]);
  document.querySelector("main").replaceChildren(...board ? boardView(board) : standingsView(data.standings.find(each => deviceOf(each) === devicePicker.value)));
  for (const [id, across, down] of scrolled) document.getElementById(id)?.scrollTo(across, down);
  document.getElementById(focused)?.focus({preventScroll: true});
}

function restart() {
  Object.assign(state, {sorts: {}, picked: null, group: null});
  document.querySelector("main").replaceChildren();
  draw();
}

document.title = document.querySelector("h1").textContent = data.title;
const devices = [...new Set(data.boards.map(deviceOf))].sort((a, b) => a.startsWith(data.host_backend) - b.startsWith(data.host_backend));
devicePicker.append(...devices.map(name => node("option", {value: name}, name)));
onhashchange = devicePicker.onchange = restart;
filter.oninput = draw;
draw();
