// The editor: CodeMirror, or a plain text area if the service was built without it.
/* exported makeEditor */
/* global CodeMirror, diagnosticNode */

function plainEditor(area, onChange) {
  area.oninput = onChange;
  return {
    text: () => area.value,
    open: text => { area.value = text; },
    focus: () => area.focus(),
    configure() {},  // its fieldset disables it
    markErrors() {},  // the result's listing has them
  };
}

function makeEditor(area, onChange, onLeave) {
  if (typeof CodeMirror === "undefined") return plainEditor(area, onChange);
  const indent = mirror => mirror.execCommand(mirror.somethingSelected() ? "indentMore" : "insertSoftTab");
  const mirror = CodeMirror.fromTextArea(area, {
    theme: "page", lineNumbers: true, matchBrackets: true, screenReaderLabel: "Your source",
    extraKeys: {"Tab": indent, "Shift-Tab": "indentLess", "Esc": onLeave}});
  mirror.on("change", (_, change) => change.origin === "setValue" || onChange());
  document.getElementById("keys").hidden = false;
  let marks = [];
  const markErrors = byLine => {
    for (const {line, widget} of marks) {
      mirror.removeLineClass(line, "background", "faulty");
      widget.clear();
    }
    marks = [...byLine].filter(([number]) => number >= 1 && number <= mirror.lineCount()).map(([number, messages]) => ({
      line: mirror.addLineClass(number - 1, "background", "faulty"), widget: mirror.addLineWidget(number - 1, diagnosticNode(messages))}));
    if (marks.length > 0) mirror.scrollTo(0, mirror.heightAtLine(marks[0].line, "local") - 100);
  };
  return {
    text: () => mirror.getValue(),
    // With no history, in which an earlier team's text would stay.
    open(text) {
      markErrors([]);
      mirror.setValue(text);
      mirror.clearHistory();
    },
    focus: () => mirror.focus(),
    configure(extension, isEnabled) {
      const isPython = extension === ".py";
      const options = {mode: isPython ? "python" : "text/x-c++src", indentUnit: isPython ? 4 : 2, readOnly: !isEnabled && "nocursor"};
      const changed = Object.entries(options).filter(([name, value]) => mirror.getOption(name) !== value);
      for (const [name, value] of changed) mirror.setOption(name, value);
      if (changed.length > 0) mirror.refresh();
    },
    markErrors,
  };
}
