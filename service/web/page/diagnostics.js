// Finds the errors that a compiler or Python has reported at lines of a file.
/* exported diagnosticsOf, diagnosticNode */
/* global node */

const errorForms = [
  /^(?:.*?: )?([^\s:][^:\n]*):(\d+):(?:\d+:)? *((?:fatal )?error\b.*)/gm,  // GCC and Clang
  /^(?:.*?: )?([^\s:][^:\n]*)\((\d+)\): *((?:catastrophic )?error\b.*)/gm,  // nvcc
  /([^\s:]+\.py):(\d+): (.*)/gi,  // Python, as the runner reports it
];

// The messages by line, from 1.
function diagnosticsOf(submission, path) {
  const log = [submission.reason, submission.compile_log, submission.run_log].filter(Boolean).join("\n");
  const byLine = new Map();
  for (const [, file, line, message] of errorForms.flatMap(form => [...log.matchAll(form)])) {
    const known = byLine.get(Number(line)) || [];
    if ((file === path || file.endsWith(`/${path}`)) && !known.some(other => other.startsWith(message) || message.startsWith(other)))
      byLine.set(Number(line), [...known, message]);
  }
  return byLine;
}

const diagnosticNode = messages => node("div", {class: "diagnostic"}, messages.join("\n"));
