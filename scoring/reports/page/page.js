// Chooses the view by the page's address, which names the device and a board or a team.
/* exported state, draw */
/* global mostBoards, isServed, isKnownTeam, node, section, moment, redraw, data, deviceOf, nameOf, keyOf, addressOf, standingsView, boardView, teamView, waitingView */

const devicePicker = document.getElementById("device");
const isHost = device => device.startsWith(`${data.host_backend}:`);
const devices = [...new Set(data.boards.map(deviceOf))].sort((a, b) => isHost(a) - isHost(b));
const state = {device: null, unknownDevice: null, view: {}, sorts: {}, expanded: new Set(), picked: null, group: null};

function boardPicker(boards, current) {
  const option = (value, name, isCurrent) => node("option", {value, selected: isCurrent && ""}, name);
  const go = event => { location.hash = addressOf(event.target.value ? {board: event.target.value} : {}); };
  return node("select", {id: "board", "aria-label": "Board", onchange: go},
              option("", `One of ${boards.length} boards`, !current), boards.map(each => option(keyOf(each), nameOf(each), each === current)));
}

// What the address names and the data lack, if anything.
function missingPart(board) {
  if (state.unknownDevice) return `device “${state.unknownDevice}”`;
  if (state.view.team) return isKnownTeam(state.view.team) ? null : `team “${state.view.team}”`;
  return state.view.board && !board ? `board “${state.view.board}” on this device` : null;
}

function draw() {
  const boards = data.boards.filter(board => deviceOf(board) === state.device);
  const board = boards.find(each => keyOf(each) === state.view.board);
  const team = state.view.team;
  const missing = missingPart(board);
  const link = (id, view, name, current) => node("a", {id, href: addressOf(view), "aria-current": current && !missing && "page"}, name);
  redraw(document.querySelector("nav"), [
    link("to-standings", {}, "Standings", !board && !team),
    ...boards.length > mostBoards ? [boardPicker(boards, board)] : boards.map(each => link(`to-${keyOf(each)}`, {board: keyOf(each)}, nameOf(each), each === board))]);
  const sections = missing ? [section("Not found", `The leaderboard has no ${missing}. The link may be mistyped, or nothing may be ranked there yet.`, "wide")]
    : team ? teamView(team, boards) : board ? boardView(board) : standingsView(boards);
  redraw(document.querySelector("main"), [waitingView(team), ...sections]);
}

function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const [team, device] = [address.get("team"), address.get("device")];
  const board = location.hash.includes("=") ? address.get("board") : location.hash.slice(1);  // a link may have the board's name alone
  devicePicker.value = state.device = devices.includes(device) ? device : devices[0] || "";
  state.unknownDevice = devices.includes(device) ? null : device;
  Object.assign(state, {view: team ? {team} : {board}, sorts: {}, expanded: new Set(), picked: null, group: null});
  document.querySelector("main").replaceChildren();
  draw();
}

document.title = document.querySelector("h1").textContent = data.title;
if (data.updated_at) document.getElementById("updated").append("Last measured ", node("time", {datetime: data.updated_at}, moment(data.updated_at)), ".");
if (data.frozen_at) document.getElementById("updated").append(` Frozen: it shows only what arrived by ${moment(data.frozen_at)}.`);
document.getElementById("par").textContent = {floor: "the floor", best: "the best team's time", reference: "the reference's time"}[data.points];
devicePicker.append(...devices.map(name => node("option", {value: name}, name)));
devicePicker.onchange = () => {
  const view = state.view.team || data.boards.some(board => deviceOf(board) === devicePicker.value && keyOf(board) === state.view.board) ? state.view : {};
  location.hash = addressOf({...view, device: devicePicker.value});
};
document.getElementById("filter").oninput = () => {
  if (state.view.team) location.hash = addressOf({});
  else draw();
};
document.getElementById("to-contest").hidden = !isServed;
document.getElementById("explain").onclick = () => document.querySelector("footer h2").focus();
onhashchange = () => {
  followAddress();
  // A link that has gone with the old view would leave the keyboard at the top of the page.
  if (document.activeElement === document.body) document.querySelector("main h2").focus();
};
followAddress();
