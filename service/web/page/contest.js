// Keeps the page's state, and draws the page again when an answer of the service's has changed it.
/* exported state, draw, setToken, showSent, showFiles, complain, followAddress */
/* global redraw, byId, ask, showBoard, submissionsView, addressOfSubmission, quotaText, chosenView, versionsView, gradesView, standingsViews */
/* global organizerView, drawOperators, deadlineText, drawUpload, resetUpload, drawWriting, resetWriting, markErrorsInEditor */

const tokenKey = `opjudge token ${location.pathname}`;
// All that a change of the token must leave nothing of.
const teamsState = () => ({
  team: null, submissions: [], wanted: "", chosen: null, files: null, showsFiles: false, resentId: null,
  leaderboard: null, organizer: null, scope: {}, job: {}, sorts: {}, expanded: new Set(), operatorsAt: -Infinity});
const state = {contest: JSON.parse(byId("data").textContent), token: localStorage.getItem(tokenKey), operators: [], boardNeedsToken: false, ...teamsState()};
let drawnState = "";
let timer = 0;
let latestRefresh = Promise.resolve();

// A notice that is passing goes with the next answer.
function notify(text, isPassing = false) {
  byId("notice").textContent = text;
  byId("notice").dataset.passing = isPassing ? "yes" : "";
}
const complain = error => notify(error.message);

function setToken(token) {
  if (token) localStorage.setItem(tokenKey, token);
  else localStorage.removeItem(tokenKey);
  if (state.team) history.replaceState(null, "", location.pathname);
  Object.assign(state, {token}, teamsState());
  notify("");
  resetUpload();
  resetWriting();
  draw();
}

function draw() {
  const {contest, team} = state;
  document.title = document.querySelector("h1").textContent = contest.name;
  byId("times").textContent = deadlineText({opens: contest.opens, deadline: team ? team.deadline : contest.deadline});
  byId("terms").textContent = !team ? "Sign in with the token that the organizer gave you."
    : team.organizer ? "An organizer can send only tests."
      : team.grades ? `For each operator, your best version earns the grade, and your ${contest.keep} is on the board. ${quotaText()}`
        : `For each operator, your ${contest.keep} version counts. ${quotaText()}`;
  byId("ban").textContent = team && team.disqualified != null ? `Your team is disqualified: ${team.disqualified}` : "";
  byId("sign-in").hidden = Boolean(team);
  byId("signed-in").hidden = !team;
  for (const fields of document.querySelectorAll("fieldset")) fields.disabled = !team;
  byId("team").textContent = team ? `Signed in as ${team.team}.` : "";
  drawOperators();
  drawUpload();
  drawWriting();
  markErrorsInEditor();
  redraw(byId("for-organizer"), [organizerView()]);
  redraw(byId("drawn"), [chosenView(), gradesView(), versionsView(), submissionsView(), ...standingsViews()]);
}

const unlessStatus = (status, fallback) => error => {
  if (error.status !== status) throw error;
  return fallback(error);
};

// The address names a submission, or an operator for the version that counts there, as the board's links do.
async function addressedSubmission(team) {
  const address = new URLSearchParams(location.hash.slice(1));
  let id = address.get("submission");
  const missing = () => {
    notify(`${team.team} has no such submission. A team sees only its own.`);
    history.replaceState(null, "", location.pathname);
    return null;
  };
  if (!id && address.has("operator")) {
    const owner = address.get("team") || team.team;
    const versions = await ask(`submissions?team=${encodeURIComponent(owner)}&operator=${encodeURIComponent(address.get("operator"))}`);
    const standing = versions.filter(one => one.stands && one.team === owner).pop();
    if (!standing) return missing();
    id = standing.id;
  }
  return id && ask(`submissions/${encodeURIComponent(id)}`).catch(unlessStatus(404, missing));
}

// Statements are large and seldom change, so they are not fetched at each step of a judging.
async function fetchOperators(contest, team) {
  if (contest.opens > contest.now && !(team && team.organizer)) return {operators: []};
  if (state.operators.length > 0 && performance.now() - state.operatorsAt < 14000) return {};
  return {operators: await ask("operators"), operatorsAt: performance.now()};
}

async function fetchState() {
  const team = state.token && await ask("team");
  const [contest, leaderboard, submissions, chosen, organizer] = await Promise.all([
    ask("contest"), ask("leaderboard").catch(unlessStatus(401, () => null)), team ? ask(`submissions?limit=${team.organizer ? 500 : 5000}`) : [],
    team && addressedSubmission(team), team && team.organizer && ask("organizer")]);
  const fresh = {team, contest, leaderboard, boardNeedsToken: !leaderboard, submissions, chosen, organizer, ...await fetchOperators(contest, team)};
  if (!chosen || !state.chosen || chosen.id !== state.chosen.id)
    Object.assign(fresh, {showsFiles: false, files: chosen && await ask(`submissions/${chosen.id}/files`).catch(() => null)});
  if (chosen && chosen.verdict === "compile_error") fresh.showsFiles = true;
  return fresh;
}

async function refreshNow() {
  clearTimeout(timer);
  const {token} = state;
  try {
    const fresh = await fetchState();
    if (token === state.token) Object.assign(state, fresh);
    if (byId("notice").dataset.passing) notify("");
  } catch (error) {
    notify(error.message, error.status !== 401);
  }
  const now = JSON.stringify({...state, operatorsAt: null, contest: {...state.contest, now: state.contest.now.slice(0, 16)}});
  if (now !== drawnState) draw();
  drawnState = now;
  scheduleRefresh();
}

// One at a time, so that an older answer never replaces a newer.
function refresh() {
  latestRefresh = latestRefresh.then(refreshNow, refreshNow);
  return latestRefresh;
}

// Often while something is being judged, and seldom otherwise.
function scheduleRefresh() {
  const places = state.submissions.filter(one => one.state !== "done").map(one => one.position);
  if (state.organizer && state.organizer.rejudging) places.push(10);
  if (!document.hidden) timer = setTimeout(refresh, Math.min(15, ...places.map(place => 1 + place / 10)) * 1000);
}

async function followAddress() {
  notify("");
  await refresh();
  if (state.chosen) byId("chosen-title").focus();
  else if (!state.token && location.hash) notify(byId("notice").textContent || "Sign in to see that submission.");
}

function showSent(submission) {
  state.resentId = submission.sent_before ? submission.id : null;
  history.pushState(null, "", addressOfSubmission(submission.id));
  return followAddress();
}

function showFiles() {
  state.showsFiles = true;
  draw();
  byId("file-0").focus();
}

function start() {
  byId("sign-in").onsubmit = async event => {
    event.preventDefault();
    setToken(encodeURI(byId("token").value.trim()));
    byId("token").value = "";
    if (location.search === "?board") return location.reload();
    await refresh();
    if (state.team) byId(state.chosen ? "chosen-title" : state.organizer ? "get-grades" : "files").focus();
  };
  byId("sign-out").onclick = () => {
    setToken(null);
    byId("token").focus();
    refresh();
  };
  // Another tab has signed in or out.
  onstorage = () => {
    if (localStorage.getItem(tokenKey) === state.token) return;
    setToken(localStorage.getItem(tokenKey));
    refresh();
  };
  onhashchange = followAddress;
  document.onvisibilitychange = () => document.hidden || refresh();
  draw();
  return followAddress();
}

if (location.search !== "?board") start();
else showBoard().catch(error => start().then(() => notify(error.status === 401 ? "Sign in to see the board." : error.message)));
