// Makes the page's elements. All text reaches it as text nodes, so no name can become markup.
/* exported node, section, figure, duration, moment, count, table, numberColumn, pointsColumn, textColumn, swatch, redraw */
/* global state, draw */

const drawnTags = ["svg", "g", "line", "polyline", "circle", "text", "title"];

function node(tag, attributes, ...children) {
  const made = drawnTags.includes(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) made[key] = value;
    else if (value != null && value !== false) made.setAttribute(key, value);
  }
  for (const child of children.flat(2)) if (child != null && child !== false) made.append(child);
  return made;
}

function section(title, note, kind, ...children) {
  return node("section", {class: kind}, node("h2", {tabindex: -1}, title), note && node("p", {}, note), ...children);
}

// Replaces what an element holds, and keeps the focus and what was scrolled.
function redraw(container, children) {
  const focused = document.activeElement.id;
  const scrolled = [...container.querySelectorAll(".scroll, .quotation")].map(box => [box.id, box.scrollLeft, box.scrollTop]);
  container.replaceChildren(...children.filter(Boolean));
  for (const [id, across, down] of scrolled) if (document.getElementById(id)) document.getElementById(id).scrollTo(across, down);
  if (document.getElementById(focused)) document.getElementById(focused).focus({preventScroll: true});
}

const swatch = colour => node("span", {class: "swatch", style: `--colour: ${colour}`});
const figure = value => value >= 1000 ? value.toFixed(0) : value.toPrecision(4);
const moment = time => new Date(time).toLocaleString(undefined, {dateStyle: "medium", timeStyle: "long"});

function duration(microseconds) {
  if (microseconds < 1e3) return `${figure(microseconds)} µs`;
  return microseconds < 1e6 ? `${figure(microseconds / 1e3)} ms` : `${figure(microseconds / 1e6)} s`;
}

function count(value) {
  if (value > 16384 && Number.isInteger(Math.log2(value))) return `2^${Math.log2(value)}`;
  return value % 1e6 === 0 ? `${value / 1e6}M` : String(value);
}

// A column has a title and a value to sort by. It may have its own cell, a class, and sort downwards first.
const textColumn = (title, value, kind = "text") => ({title, value, kind});
const numberColumn = (title, value, text = figure) => ({
  title, value, down: true, cell: row => node("td", {}, value(row) == null ? "" : text(value(row)))});
const pointsColumn = (title, value) => numberColumn(title, value, points => points.toFixed(2));

function sorted(rows, value, sign) {
  const order = (a, b) => typeof a === "string" ? a.localeCompare(b, undefined, {numeric: true}) : a - b;
  const known = rows.filter(row => value(row) != null).sort((a, b) => sign * order(value(a), value(b)));
  return [...known, ...rows.filter(row => value(row) == null)];
}

// With `most`, it shows only so many rows until it is asked for all.
function table(id, label, columns, rows, {kind = null, most = Infinity} = {}) {
  const sort = state.sorts[id];
  const all = sort ? sorted(rows, columns[sort.column].value, sort.sign) : rows;
  const shown = state.expanded.has(id) ? all : all.slice(0, most);
  const heading = (column, index) => {
    const chosen = sort && sort.column === index;
    const choose = () => {
      state.sorts[id] = {column: index, sign: chosen ? -sort.sign : column.down ? -1 : 1};
      draw();
    };
    return node("th", {scope: "col", class: column.kind, "aria-sort": chosen && (sort.sign > 0 ? "ascending" : "descending")},
                node("button", {id: `${id}-${index}`, onclick: choose}, column.title));
  };
  const cell = (column, row) => column.cell ? column.cell(row) : node("td", {class: column.kind}, column.value(row));
  const line = row => node("tr", {class: row.rank === null ? "guest" : row.rank === 1 && "leader"}, columns.map(column => cell(column, row)));
  const expand = () => {
    state.expanded.add(id);
    draw();
    document.getElementById(id).focus();
  };
  return [
    node("div", {class: "scroll", id, role: "region", "aria-label": label, tabindex: 0},
         node("table", {class: kind}, node("thead", {}, node("tr", {}, columns.map(heading))), node("tbody", {}, shown.map(line)))),
    shown.length < all.length && node("button", {class: "more", onclick: expand}, `Show all ${all.length}`),
  ];
}
