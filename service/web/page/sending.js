// What the two forms share. Whether a submission is ranked depends on the button alone, so no choice is left over.
/* exported byId, fillPicker, connectButtons, labelButtons */
/* global node, ask, state, showSent */

const byId = id => document.getElementById(id);

// Each choice is a value and its text. What was picked stays if it is still offered.
function fillPicker(picker, choices) {
  const [offered, picked] = [JSON.stringify(choices), picker.value];
  if (picker.dataset.offered === offered) return;
  picker.dataset.offered = offered;
  picker.replaceChildren(...choices.map(([value, text]) => node("option", {value}, text)));
  if (choices.some(([value]) => value === picked)) picker.value = picked;
}

function labelButtons(form, operator, isReady) {
  const submit = form.querySelector(".ranked");
  submit.textContent = operator ? `Submit for ${operator}` : "Submit";
  submit.hidden = Boolean(state.team && state.team.organizer);
  for (const button of form.querySelectorAll(".action")) button.disabled = !isReady;
}

function bodyOf({files, operator}, ranked) {
  if (files.reduce((size, file) => size + file.size, 0) > state.contest.source_size)
    throw new Error(`A submission's files may have at most ${state.contest.source_size} bytes in all.`);
  const body = new FormData();
  for (const file of files) body.append("file", file);
  body.append("operator", operator);
  body.append("ranked", ranked);
  return body;
}

// `gather` gives the files and the operator, or throws.
function connectButtons(form, gather, onSent) {
  const buttons = [...form.querySelectorAll(".action")];
  const [status, refusal] = [form.querySelector(".sending"), form.querySelector(".refusal")];
  const setBusy = isBusy => {
    status.textContent = isBusy ? "Sending…" : "";
    for (const button of buttons) button.setAttribute("aria-disabled", isBusy);  // `disabled` would take the focus
  };
  const send = async event => {
    if (status.textContent || event.detail > 1) return;
    const {token} = state;
    const ranked = event.currentTarget.classList.contains("ranked");
    refusal.textContent = "";
    setBusy(true);
    try {
      const submission = await ask("submissions", {method: "POST", body: bodyOf(await gather(), ranked)});
      if (token !== state.token) return;
      onSent();
      await showSent(submission);
    } catch (error) {
      refusal.textContent = error.message;
    } finally {
      setBusy(false);
    }
  };
  for (const button of buttons) button.onclick = send;
  form.onsubmit = event => event.preventDefault();
}
