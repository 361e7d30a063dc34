// Talks to the service, and draws the page again when an answer has changed.
/* exported state, draw, choose, showFiles, command */
/* global node, moment, redraw, submissionsView, chosenView, operatorView, standingsViews, organizerView */

const byId = id => document.getElementById(id);
const tokenKey = `opjudge token ${location.pathname}`;
const state = {
  contest: JSON.parse(byId("data").textContent), token: localStorage.getItem(tokenKey), team: null, submissions: [],
  chosenId: null, chosen: null, files: null, leaderboard: null, organizer: null, sorts: {}, expanded: new Set(),
};
let drawnState = "";
let drawnOperators = "";
let timer = 0;

async function ask(route, options = {}) {
  const response = await fetch(`api/v1/${route}`, {...options, headers: state.token ? {Authorization: `Bearer ${state.token}`} : {}})
    .catch(() => { throw new Error("The service does not answer."); });
  const answer = await response.json().catch(() => ({detail: `The server answered with status ${response.status}.`}));
  if (response.status === 401) setToken(null);
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

function setToken(token) {
  if (token) localStorage.setItem(tokenKey, token);
  else localStorage.removeItem(tokenKey);
  Object.assign(state, {token, team: null, submissions: [], chosenId: null, chosen: null, files: null, organizer: null, leaderboard: null});
}

function draw() {
  const {contest, team} = state;
  const deadline = team ? team.deadline : contest.deadline;
  document.title = document.querySelector("h1").textContent = contest.name;
  byId("times").textContent = [contest.opens > contest.now && `It opens ${moment(contest.opens)}.`,
                               deadline && `The deadline ${deadline < contest.now ? "was" : "is"} ${moment(deadline)}.`].filter(Boolean).join(" ");
  byId("terms").textContent = !team ? "Sign in with the token that the organizer gave you."
    : `Your ${contest.keep} version counts.${contest.quota.per_day ? ` You may send ${contest.quota.per_day} in 24 hours, tests included.` : ""}`;
  byId("sign-in").hidden = Boolean(team);
  byId("signed-in").hidden = document.querySelector("fieldset").disabled = !team;
  byId("team").textContent = team ? `Signed in as ${team.team}.` : "";
  redraw(byId("drawn"), [chosenView(), organizerView(), submissionsView(), ...standingsViews()]);
}

// Only when they have changed, since it closes the statements that are being read.
function drawOperators(operators) {
  const now = JSON.stringify(operators);
  if (now === drawnOperators) return;
  drawnOperators = now;
  const languages = {".cu": "CUDA", ".cpp": "C++", ".py": "Python", ".hip": "HIP", ".maca": "MACA"};
  const extensions = Object.keys(languages).filter(extension => extension === ".py" ? state.contest.languages.includes("python")
    : operators.some(operator => operator.starters.includes(operator.name + extension)));
  const [picker, picked] = [byId("operator"), byId("operator").value];
  byId("operators").replaceChildren(...operators.length > 0 ? operators.map(operatorView) : [node("p", {}, "They are shown when the contest opens.")]);
  picker.replaceChildren(picker.options[0], ...operators.map(({name}) => node("option", {value: name}, name)));
  picker.value = operators.length === 1 ? operators[0].name : operators.some(({name}) => name === picked) ? picked : "";
  byId("extension").replaceChildren(...extensions.map(extension => node("option", {value: extension}, `${languages[extension]} (${extension})`)));
}

// Often while something is being judged, and seldom otherwise.
async function refresh() {
  clearTimeout(timer);
  const {token, chosenId} = state;
  try {
    const team = token && await ask("team");
    const [contest, leaderboard, submissions, chosen, organizer] = await Promise.all([
      ask("contest"), ask("leaderboard"), team ? ask("submissions?limit=500") : [],
      team && chosenId && ask(`submissions/${chosenId}`), team && team.organizer && ask("organizer")]);
    if (token === state.token && chosenId === state.chosenId) Object.assign(state, {team, contest, leaderboard, submissions, chosen, organizer});
    drawOperators(contest.opens > contest.now && !(team && team.organizer) ? [] : await ask("operators"));
    if (state.token || byId("notice").dataset.passing) byId("notice").textContent = "";
  } catch (error) {
    byId("notice").textContent = error.message;
    byId("notice").dataset.passing = token && !state.token ? "" : "yes";
  }
  const now = JSON.stringify({...state, contest: {...state.contest, now: state.contest.now.slice(0, 16)}});
  if (now !== drawnState) draw();
  drawnState = now;
  scheduleRefresh();
}

function scheduleRefresh() {
  const places = state.submissions.filter(one => one.state !== "done").map(one => one.position);
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(refresh, Math.min(15, ...places.map(place => 1 + place / 10)) * 1000);
}

async function choose(id) {
  Object.assign(state, {chosenId: id, files: null});
  await refresh();
  if (state.chosen) byId("chosen-title").focus();
}

const complain = error => { byId("notice").textContent = error.message; };
const command = name => ask(`organizer/${name}`, {method: "POST"}).then(refresh, complain);

function showFiles() {
  ask(`submissions/${state.chosenId}/files`).then(files => {
    state.files = files;
    draw();
    byId("file-0").focus();
  }, complain);
}

function formToSend() {
  const form = new FormData();
  const [operator, pasted] = [byId("operator").value, byId("source").value];
  for (const file of byId("files").files) form.append("file", file);
  if (form.has("file") === Boolean(pasted.trim())) throw new Error("Choose a file or paste one, but not both.");
  if (pasted.trim() && !operator) throw new Error("Choose the operator that the pasted text is for.");
  if (pasted.trim()) form.append("file", new Blob([pasted]), operator + byId("extension").value);
  if (form.getAll("file").reduce((size, file) => size + file.size, 0) > state.contest.source_size)
    throw new Error(`A submission's files may have at most ${state.contest.source_size} bytes in all.`);
  form.append("operator", operator);
  form.append("ranked", !byId("test").checked);
  return form;
}

byId("upload").onsubmit = async event => {
  event.preventDefault();
  byId("refusal").textContent = "";
  try {
    const {id} = await ask("submissions", {method: "POST", body: formToSend()});
    byId("files").value = "";  // a browser would refuse to read the file again once it has changed
    await choose(id);
  } catch (error) {
    byId("refusal").textContent = error.message;
  }
};
byId("sign-in").onsubmit = async event => {
  event.preventDefault();
  setToken(encodeURI(byId("token").value.trim()));
  byId("token").value = "";
  await refresh();
  if (state.team) byId("files").focus();
};
byId("sign-out").onclick = async () => {
  setToken(null);
  await refresh();
  byId("token").focus();
};
document.onvisibilitychange = () => document.hidden || refresh();

draw();
refresh();
