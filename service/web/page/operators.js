// Draws the operators and their statements.
/* exported drawOperators, extensionsOf, startersOf, starterRoute, deadlineText */
/* global node, moment, byId, quotation, download, openStarter, complain, state */

const manyOperators = 8;
let drawnOperators = "";

const starterRoute = (operator, file) => `operators/${encodeURIComponent(operator)}/starters/${encodeURIComponent(file)}`;
const extensionsOf = ({languages}) => state.contest.extensions.filter(each => !languages || languages.includes(each === ".py" ? "python" : "cpp"));
const startersOf = operator => operator.starters.filter(file => extensionsOf(operator).some(extension => file.endsWith(extension)));
const withCode = text => text.split(/`([^`]+)`/).map((part, index) => index % 2 ? node("code", {}, part) : part);

function deadlineText({opens, deadline, late}) {
  const {now} = state.contest;
  return [opens > now && `It opens ${moment(opens)}.`,
          deadline && `The deadline ${deadline < now ? "was" : "is"} ${moment(deadline)}.`,
          late && `Late work is taken until ${moment(late.until)}, and loses ${Number((100 * late.per_day).toFixed(2))}% for each day begun.`,
  ].filter(Boolean).join(" ");
}

function statementView(statement) {
  const paragraph = text => /^\s/m.test(text.trim()) ? node("pre", {class: "statement"}, text) : node("p", {class: "statement"}, withCode(text));
  return statement.split(/^```.*\n?/m).flatMap((part, index) => index % 2 ? node("pre", {class: "statement"}, part)
    : part.split(/\n\s*\n/).filter(text => text.trim()).map(paragraph));
}

function casesText(byVariant) {
  const lists = Object.entries(byVariant).map(([variant, labels]) => [variant, labels.join("\n")]);
  if (lists.every(([, text]) => text === lists[0][1])) return lists.length > 0 ? lists[0][1] : "";
  return lists.map(([variant, text]) => text.replace(/^/gm, `${variant}: `)).join("\n");
}

function starterView(operator, file) {
  const save = event => {
    event.preventDefault();
    download(starterRoute(operator.name, file), file).catch(complain);
  };
  return node("p", {}, "Starter: ", node("a", {href: `api/v1/${starterRoute(operator.name, file)}`, download: file, onclick: save}, file), " ",
              state.team && node("button", {class: "link", onclick: () => openStarter(operator.name, file)}, "Open it in the editor"));
}

function operatorBody(operator) {
  const tolerances = Object.entries(operator.tolerance).map(([key, value]) => `${key} ${value}`).join(", ");
  const inPython = extensionsOf(operator).includes(".py") && operator.python_interface;
  const isPythonOnly = extensionsOf(operator).every(extension => extension === ".py");
  return node("div", {}, statementView(operator.statement),
              !(inPython && isPythonOnly) && quotation(null, `The interface of ${operator.name}`, operator.interface),
              quotation(null, "In Python", inPython),
              quotation(null, "The cases that are timed and ranked", casesText(operator.cases)),
              node("p", {}, `Other sizes are checked too. Variants: ${operator.variants.join(", ")}. Weight: ${operator.weight}.`,
                   tolerances && ` Tolerance: ${tolerances}.`, operator.forbid.length > 0 && ` Forbidden: ${operator.forbid.join(", ")}.`),
              startersOf(operator).map(file => starterView(operator, file)));
}

// A statement is drawn when it is opened, since there may be hundreds.
function operatorView(operator, isOpen) {
  const fill = () => view.children.length > 1 || view.append(operatorBody(operator));
  const view = node("details", {"data-name": operator.name, open: isOpen && "", ontoggle: fill},
                    node("summary", {}, node("b", {}, operator.name), " ", withCode(operator.summary), node("span", {class: "mark"}, deadlineText(operator))));
  return view;
}

function filterOperators() {
  const wanted = byId("find-operator").hidden ? "" : byId("find-operator").value.trim().toLowerCase();
  for (const view of byId("operators").querySelectorAll("details")) view.hidden = !view.firstChild.textContent.toLowerCase().includes(wanted);
}

// Only when they have changed, since a statement may be being read.
function drawOperators() {
  const {operators, contest} = state;
  const now = JSON.stringify([operators, operators.map(deadlineText), contest.extensions, contest.opens > contest.now, Boolean(state.team)]);
  if (now === drawnOperators) return;
  drawnOperators = now;
  const list = byId("operators");
  const opened = [...list.querySelectorAll("details[open]")].map(view => view.dataset.name);
  list.replaceChildren(...operators.map(operator => operatorView(operator, opened.includes(operator.name))));
  if (operators.length === 0 && contest.opens > contest.now) list.append(node("p", {}, "They are shown when the contest opens."));
  list.className = operators.length > manyOperators ? "many" : "";
  byId("find-operator").hidden = operators.length <= manyOperators;
  filterOperators();
}

byId("find-operator").oninput = filterOperators;
