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

  // WCAG's ratio. A canvas lays the element's backgrounds over each other.
  const canvas = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
  const luminance = colours => {
    for (canvas.fillStyle of colours) canvas.fillRect(0, 0, 1, 1);
    const linear = value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(byte => linear(byte / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const backgrounds = element => element ? [...backgrounds(element.parentElement), getComputedStyle(element).backgroundColor] : [];
  const contrast = element => {
    const ink = getComputedStyle(element)[element instanceof SVGElement ? "fill" : "color"];
    const [one, other] = [luminance([ink]) + 0.05, luminance(backgrounds(element)) + 0.05];
    return Math.max(one / other, other / one);
  };
  const darkTheme = [...document.styleSheets[0].cssRules].find(rule => rule.cssText.includes("scheme: dark")).media;
  const faint = new Set();
  const lookForFaintText = () => {
    const hasText = element => [...element.childNodes].some(child => child instanceof Text && child.data.trim());
    for (darkTheme.mediaText of ["all", "not all"]) {
      for (const element of all("body :not(script, title, tr:nth-child(n + 9) *)").filter(hasText)) {
        if (contrast(element) < 4.5) faint.add(`${element.tagName} ${element.className}: ${contrast(element).toFixed(1)}`);
      }
    }
  };

  const seen = {title: document.title, updated: all("time")[0].dateTime, standings: all("#standings tbody tr").length};
  seen.first = texts("#standings tbody a")[0];
  seen.notes = texts("#standings .notes .mark");
  seen.disqualified = texts("#disqualified td");
  lookForFaintText();

  await follow("nav a", "op v");
  lookForFaintText();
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
  lookForFaintText();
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
  lookForFaintText();
  seen.reason = texts(".reason")[0];
  seen.images = all("img, b").length;
  await follow("nav a", "op v");
  all("body")[0].style.width = "360px";
  seen.overflow = document.body.scrollWidth - document.body.clientWidth;
  seen.faint_text = [...faint].join();
  all("title")[0].textContent = `seen${encodeURIComponent(JSON.stringify(seen)).replaceAll("%", "!")}seen`;
})();
