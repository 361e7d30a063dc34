// Uses the leaderboard's page as a reader would, and leaves what it saw in the title.
(async () => {
  const all = selector => [...document.querySelectorAll(selector)];
  const texts = selector => all(selector).map(element => element.textContent);
  const navigate = action => new Promise(resolve => {
    addEventListener("hashchange", () => setTimeout(resolve), {once: true});
    action();
  });
  const follow = (selector, text) => navigate(() => all(selector).find(link => link.textContent === text).click());
  const find = text => {
    all("#filter")[0].value = text;
    all("#filter")[0].oninput();
  };

  const seen = {title: document.title, updated: all("time")[0].dateTime, standings: all("#standings tbody tr").length};
  seen.first = texts("#standings tbody a")[0];
  seen.notes = texts("#standings .notes .mark");
  seen.disqualified = texts("#disqualified td");

  await follow("nav a", "op v");
  seen.lines = all("polyline").length;
  seen.time = texts("#times tbody td")[1];
  for (let click = 0; click < 2; ++click) {
    all("#ranking th button")[2].focus();
    document.activeElement.click();
  }
  seen.slowest = texts("#ranking tbody a")[0];
  seen.focus_kept = document.activeElement.textContent === "points";
  find("TEAM 29");
  seen.filtered = all("#ranking tbody tr").length;
  find("");

  await follow("#ranking a", "team 1");
  seen.headline = texts(".headline")[0];
  seen.worst_case = texts("#loss")[0].split("there is ")[1];
  seen.case = texts("#cases-op-v tbody tr:last-child td");
  seen.versions = texts("#versions td:nth-child(3)");
  await navigate(() => {
    all("#device")[0].value = "cpu: other chip";
    all("#device")[0].onchange();
  });
  seen.on_other_device = texts(".headline")[0];
  await navigate(() => history.back());
  seen.after_back = all("#device")[0].value;

  await follow("nav a", "Standings");
  await follow("#standings a", "rejected");
  seen.reason = texts(".reason")[0];
  seen.images = all("img, b").length;
  await follow("nav a", "op v");
  all("body")[0].style.width = "360px";
  seen.overflow = document.body.scrollWidth - document.body.clientWidth;
  all("title")[0].textContent = `seen${encodeURIComponent(JSON.stringify(seen)).replaceAll("%", "!")}seen`;
})();
