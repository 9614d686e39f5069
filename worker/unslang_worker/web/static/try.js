// Try it: a text box, and the panels that follow it as it is typed in.

import * as api from "./api.js";
import { fill, h, inThisTab, select } from "./dom.js";
import { languageMenu, notices } from "./format.js";
import { status } from "./shell.js";
import { PANELS } from "./try-panels.js";
import { fetchScripts, SCRIPT_PANELS, SCRIPTS } from "./try-scripts.js";

const SAMPLE = "@sam u r gr8!! sooo happy w ur new place, see u tmrw 😍 #BestDayEver what a yapfest";

/** A panel's function gives its content, or nothing if there is none. */
function draw(place, panels, answer) {
  const sections = Object.entries(panels).map(([title, render]) => {
    const body = answer.result && render(answer);
    return body && h("section.panel", h("h2", title), h("div", body));
  });
  fill(place, notices(answer), sections);
}

export function tryPage(main) {
  const input = h("textarea.post", { name: "post", dir: "auto", ariaLabel: "A post", value: SAMPLE });
  const lang = languageMenu("", "Detect the language", [...status.languages, "kn-Latn", "te-Latn"]);
  const script = select("script", "Script", { "": "Script: by the language", ...SCRIPTS });
  const [normalized, scripts] = [h("div"), h("div")];
  let explained = {};

  const redraw = (answer) => draw(scripts, SCRIPT_PANELS, { ...answer, redraw: () => redraw(answer) });
  const loadScripts = api.follow(() => fetchScripts(explained.result, script.value), redraw, 0);
  function explain() {
    const text = input.value.toWellFormed();
    return text.trim() ? api.post("explain", { text, lang: lang.value || null, detect: !lang.value }) : {};
  }
  const reload = api.follow(explain, (answer) => {
    explained = answer;
    draw(normalized, PANELS, { ...answer, reload });
    loadScripts();
  });

  for (const control of [input, lang, script]) {
    control.value = inThisTab[control.name] ?? control.value;
    control.addEventListener("input", () => (inThisTab[control.name] = control.value));
    control.addEventListener("input", reload);
  }
  const note = h("span.muted", "What you type stays in this tab, and is not queued.");
  fill(main, h("div.try", input, h("div.toolbar", lang, script, note), normalized, scripts));
  input.select();
  reload();
}
