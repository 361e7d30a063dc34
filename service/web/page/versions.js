// Draws a team's times over its versions of one operator.
/* exported versionsView */
/* global node, section, duration, moment, state, addressOfSubmission */

function versionChart(versions) {
  const width = Math.min(640, innerWidth - 40), height = 200, left = 72, bottom = 24;
  const times = versions.map(version => version.time_us);
  const [best, worst] = [Math.min(...times), Math.max(...times)];
  const [low, high] = [Math.log(best) - 0.1, Math.log(worst) + 0.1];
  const x = index => left + 12 + (width - left - 24) * index / (versions.length - 1);
  const y = time => 10 + (height - bottom - 20) * (high - Math.log(time)) / (high - low);
  const levels = y(best) - y(worst) > 16 ? [best, worst] : [best];
  const point = (version, index) => node(
    "circle", {cx: x(index), cy: y(version.time_us), r: version.stands ? 7 : 4.5, style: !version.ranked && "fill: var(--card); stroke: var(--colour)",
               onclick: () => { location.hash = addressOfSubmission(version.id); }},
    node("title", {}, `${moment(version.submitted_at)}: ${duration(version.time_us)}`));
  return node(
    "svg", {id: "version-chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `In order: ${times.map(duration).join(", ")}`},
    levels.map(time => [node("line", {x1: left, x2: width, y1: y(time), y2: y(time)}),
                        node("text", {x: left - 6, y: y(time) + 4, "text-anchor": "end"}, duration(time))]),
    node("text", {x: left, y: height - 4}, "first"), node("text", {x: width, y: height - 4, "text-anchor": "end"}, "latest"),
    node("g", {style: "--colour: var(--accent)"},
         node("polyline", {points: times.map((time, index) => `${x(index)},${y(time)}`).join(" ")}), versions.map(point)));
}

// Of the chosen submission's operator, or else of the latest's.
function versionsView() {
  const subject = state.chosen || state.team && !state.team.organizer && state.submissions[state.submissions.length - 1];
  if (!subject) return null;
  const versions = state.submissions.filter(one => one.team === subject.team && one.operator === subject.operator && one.time_us);
  return versions.length > 1 && section(
    `Times over the versions of ${subject.operator}`,
    "Lower is faster. Each is the geometric mean over the cases by which it was last judged. The large dot counts, and hollow ones are tests.",
    "wide", versionChart(versions));
}
