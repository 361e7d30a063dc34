// The form for files. It forgets everything when other files are chosen, and when they are sent.
/* exported drawUpload, resetUpload */
/* global byId, fillPicker, connectButtons, labelButtons, state */

function operatorsInNames() {
  const sources = [...byId("files").files].filter(file => /\.(cu|cpp|py|hip|maca)$/i.test(file.name));
  const stems = sources.map(file => file.name.replace(/\.[^.]*$/, "").toLowerCase());
  return state.operators.map(({name}) => name).filter(name => stems.includes(name));
}

function drawUpload() {
  const named = operatorsInNames();
  const hasFiles = byId("files").files.length > 0;
  fillPicker(byId("file-operator"), [["", "Choose, unless the files in it show it"], ...state.operators.map(({name}) => [name, name])]);
  byId("ask-operator").hidden = !hasFiles || named.length > 0;
  labelButtons(byId("upload"), named.length === 1 ? named[0] : byId("file-operator").value, hasFiles);
}

function forgetUploadChoices() {
  byId("file-operator").value = "";
  byId("upload").querySelector(".refusal").textContent = "";
  drawUpload();
}

function resetUpload() {
  byId("files").value = "";
  forgetUploadChoices();
}

// A browser refuses to read a file that has changed since it was chosen.
async function readChosenFiles() {
  const operator = operatorsInNames().length > 0 ? "" : byId("file-operator").value;
  const read = file => file.arrayBuffer().then(bytes => new File([bytes], file.name), () => {
    resetUpload();
    throw new Error(`${file.name} has changed since you chose it, so nothing was sent. Choose it again.`);
  });
  return {files: await Promise.all([...byId("files").files].map(read)), operator};
}

byId("files").onchange = forgetUploadChoices;
byId("file-operator").onchange = drawUpload;
connectButtons(byId("upload"), readChosenFiles, resetUpload);
