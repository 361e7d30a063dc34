// The form with the editor. Each operator has a draft of its own, so one's text is never sent for another.
/* exported drawWriting, resetWriting, openInEditor, openStarter, markErrorsInEditor */
/* global byId, fillPicker, connectButtons, labelButtons, makeEditor, diagnosticsOf, askForText, state, complain */
/* global extensionsOf, startersOf, starterRoute */

const languageNames = {".cu": "CUDA", ".cpp": "C++", ".py": "Python", ".hip": "HIP", ".maca": "MACA"};
const draftsKey = `opjudge drafts ${location.pathname}`;
const editor = makeEditor(byId("source"), saveDraft, () => byId("writing").querySelector(".action:not([hidden])").focus());
// By operator: {text, extension, isSafe}. A safe text is a starter or has been sent, so nothing is lost with it.
let drafts = new Map();
let draftOwner = null;  // the team
let edited = "";  // the operator; empty until one is chosen
let markedFor = "";

const editedOperator = () => state.operators.find(({name}) => name === edited);

function storeDrafts() {
  try {
    sessionStorage.setItem(draftsKey, JSON.stringify({owner: draftOwner, edited, list: [...drafts]}));
  } catch {
    sessionStorage.removeItem(draftsKey);  // it is full, and an older text must not come back
  }
}

function saveDraft(isSafe) {
  drafts.set(edited, {text: editor.text(), extension: byId("extension").value, isSafe: isSafe === true});
  storeDrafts();
  drawWriting();
}

function showDraft(name) {
  const draft = drafts.get(name) || {text: "", extension: ""};
  edited = name;
  markedFor = "";
  byId("writing").querySelector(".refusal").textContent = "";
  editor.open(draft.text);
  drawPickers();
  byId("extension").selectedIndex = Math.max(0, [...byId("extension").options].findIndex(({value}) => value === draft.extension));
  drawWriting();
}

// What was typed before any operator was chosen goes to the first that is.
function switchOperator(name) {
  const loose = drafts.get("");
  if (loose && name && !drafts.has(name)) {
    drafts.set(name, loose);
    drafts.delete("");
  }
  showDraft(name);
  storeDrafts();
}

function drawPickers() {
  const operator = editedOperator();
  fillPicker(byId("operator"), [["", "Choose one"], ...state.operators.map(({name}) => [name, name])]);
  byId("operator").value = operator ? edited : "";
  fillPicker(byId("extension"), extensionsOf(operator || {}).map(extension => [extension, `${languageNames[extension] || extension} (${extension})`]));
}

function drawWriting() {
  if (state.team && draftOwner !== state.team.team && state.operators.length > 0) return restoreDrafts();
  const operator = editedOperator();
  drawPickers();
  byId("open-starter").disabled = !operator || !startersOf(operator).includes(edited + byId("extension").value);
  editor.configure(byId("extension").value, Boolean(state.team));
  labelButtons(byId("writing"), operator && edited, true);
}

function restoreDrafts() {
  const stored = JSON.parse(sessionStorage.getItem(draftsKey)) || {};
  draftOwner = state.team.team;
  const isOwn = stored.owner === draftOwner;
  drafts = new Map(isOwn ? stored.list : []);
  showDraft(isOwn && stored.edited || (state.operators.length === 1 ? state.operators[0].name : ""));
}

function resetWriting() {
  sessionStorage.removeItem(draftsKey);
  drafts = new Map();
  draftOwner = null;
  showDraft("");
}

function openInEditor(operator, file, text) {
  const draft = drafts.get(operator);
  const wouldLoseWork = draft && !draft.isSafe && draft.text.trim() && draft.text !== text;
  if (wouldLoseWork && !confirm(`Replace your text for ${operator}? It has not been sent.`)) return;
  drafts.set(operator, {text, extension: file.slice(file.lastIndexOf(".")).toLowerCase(), isSafe: true});
  switchOperator(operator);
  markErrorsInEditor();
  editor.focus();
  byId("writing").scrollIntoView({block: "nearest"});
}

const openStarter = (operator, file) => askForText(starterRoute(operator, file)).then(text => openInEditor(operator, file, text), complain);

// Only in the very text that was judged. The marks then move with their lines.
function markErrorsInEditor() {
  const {chosen, files} = state;
  if (!chosen || !files || chosen.state !== "done" || chosen.operator !== edited || markedFor === chosen.id) return;
  if ((files[chosen.file] || "").replace(/\r\n?/g, "\n") !== editor.text()) return;
  markedFor = chosen.id;
  editor.markErrors(diagnosticsOf(chosen, chosen.file));
}

// The operator that the text is plainly written for, if that is another than the chosen one.
function otherOperatorIn(text, operator) {
  const definedIn = source => [...source.matchAll(/\b(?:class|struct|def) +(\w+)/g)].map(match => match[1]);
  const defined = new Set(definedIn(text));
  const fits = each => definedIn(`${each.interface.replace(/template *<[^>]*>/g, "")}\n${each.python_interface}`).some(name => defined.has(name));
  return !fits(operator) && state.operators.find(fits);
}

// Empty unless that is plain. Python may hold C++ in a string, but not the other way round.
function languageOf(text) {
  if (/^(?:def \w+\(|import \w[\w. ,]*$|from [\w.]+ import )/m.test(text)) return "Python";
  return /^(?:#include [<"]|template *<)/m.test(text) ? "C++" : "";
}

function gatherText() {
  const [operator, text] = [editedOperator(), editor.text()];
  if (!operator) throw new Error("Choose the operator that the text is for.");
  if (!text.trim()) throw new Error("The editor is empty. Open the starter, or paste your kernel.");
  const other = otherOperatorIn(text, operator);
  if (other) throw new Error(`This text is for ${other.name}, and not for ${edited}, so nothing was sent. Choose ${other.name}, and paste it there.`);
  const [language, extension] = [languageOf(text), byId("extension").value];
  if (language && (language === "Python") !== (extension === ".py"))
    throw new Error(`This text is ${language}, but the language is set to ${languageNames[extension]}, so nothing was sent.`);
  return {files: [new File([text], edited + extension)], operator: edited};
}

byId("operator").onchange = event => switchOperator(event.target.value);
byId("extension").onchange = () => saveDraft(drafts.has(edited) && drafts.get(edited).isSafe);
byId("open-starter").onclick = () => openStarter(edited, edited + byId("extension").value);
connectButtons(byId("writing"), gatherText, () => {
  markedFor = "";
  editor.markErrors([]);
  saveDraft(true);
});
