// Try it: a text box, and the panels that follow it as it is typed in.

import * as api from "./api.js";
import { debounce, fill, h, select, turns } from "./dom.js";
import { failed, languageChoices } from "./format.js";
import { PANELS } from "./try-panels.js";

const SAMPLE = "@sam u r gr8!! sooo happy w ur new place, see u tmrw 😍 #BestDayEver what a yapfest";

export function tryPage(main, status) {
  const input = h("textarea.post", {
    rows: 3,
    dir: "auto",
    ariaLabel: "A post",
    placeholder: "Type or paste a post",
  });
  const lang = select("lang", "Language", { ...languageChoices(status), "": "Detect the language" });
  const problem = h("div");
  const panels = PANELS.map((panel) => {
    const body = h("div");
    return { ...panel, body, element: h("section.panel", { hidden: true }, h("h2", {}, panel.title), body) };
  });
  const turn = turns();

  async function reload() {
    const [text, isLast] = [input.value.toWellFormed(), turn()];
    const answer =
      text.trim() && (await api.post("explain", { text, lang: lang.value || null }).catch((e) => e));
    if (!isLast()) return;
    fill(problem, answer instanceof Error && failed(answer));
    const context = answer.result && { text, explanation: answer, status, reload };
    panels.forEach(async ({ render, body, element }) => {
      const content = context && (await Promise.resolve(render(context)).catch(failed));
      if (isLast()) element.hidden = !fill(body, content).hasChildNodes();
    });
  }

  input.value = SAMPLE;
  input.oninput = lang.oninput = debounce(reload, 100);
  const note = h("span.muted", {}, "Nothing typed here is saved or queued.");
  fill(
    main,
    h(
      "div.try",
      {},
      input,
      h("div.toolbar", {}, lang, note),
      problem,
      panels.map((p) => p.element),
    ),
  );
  input.select();
  reload();
}
