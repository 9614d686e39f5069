// One word of the queue: its counts, its examples, and the controls that decide it.

import * as api from "./api.js";
import { button, debounce, fill, h, textBox, turns } from "./dom.js";
import { counted, effects, failed, language, notices, number, percent, spliced } from "./format.js";

export const VERDICTS = [
  { key: "w", action: "word", label: "Valid word", title: "Count it as standard from now on" },
  { key: "n", action: "name", label: "Name", title: "Leave it alone, and report it as a name" },
  { key: "i", action: "ignore", label: "Ignore", title: "Leave it alone, still out of vocabulary" },
];

export class Row {
  /** `page` has decide(rows, action, to), skip(rows), focus(row) and selectionChanged(). */
  constructor(item, page) {
    this.item = item;
    this.page = page;
    this.checkbox = h("input", { type: "checkbox", ariaLabel: `Select ${item.word}`, tabIndex: -1 });
    this.checkbox.onchange = () => page.selectionChanged();
    this.examples = h("ul.examples", {}, examples(item));
    this.editor = h("div.editor");
    this.element = h(
      "li.row",
      { onclick: () => page.focus(this, { scroll: false }) },
      this.checkbox,
      summary(item),
      this.examples,
      h("div.suggestions", {}, this.suggestions()),
      h(
        "div.actions",
        {},
        button("Replace…", () => this.edit(), { key: "r" }),
        VERDICTS.map((v) => button(v.label, (event) => once(event) && page.decide([this], v.action), v)),
        button("Skip", (event) => once(event) && page.skip([this]), { key: "s" }),
      ),
      this.editor,
    );
  }

  suggestions() {
    if (!this.item.suggestions.length) return h("span.muted", {}, "No suggestions");
    return this.item.suggestions.map(({ to, rule, confidence }, index) =>
      button(
        [h("bdi", {}, to), h("span.confidence", {}, confidence < 0.005 ? "<1%" : percent(confidence))],
        (event) => once(event) && this.accept(index),
        { key: String(index + 1), kind: "suggestion", title: `Replace with “${to}” (${rule})` },
      ),
    );
  }

  accept(index) {
    const suggestion = this.item.suggestions[index];
    if (suggestion) this.page.decide([this], "replace", suggestion.to);
  }

  /** Opens a box for a replacement, whose effect on the examples shows as it is typed. */
  edit() {
    const { lang, word } = this.item;
    const input = textBox("to", `Replacement for ${word}`);
    const notes = h("div");
    const save = h("button.primary", {}, h("kbd", { ariaHidden: "true" }, "↵"), "Save");
    const turn = turns();
    const preview = debounce(async () => {
      const isLast = turn();
      const to = input.value.trim();
      const answer = to && (await api.post("preview", { lang, word, action: "replace", to }).catch((e) => e));
      if (!isLast() || !input.isConnected) return;
      fill(notes, answer instanceof Error ? failed(answer) : answer && notices(answer));
      fill(this.examples, answer.effects?.length ? effects(answer) : examples(this.item));
    }, 120);
    Object.assign(input, { oninput: preview, placeholder: "Type the standard form", required: true });
    const cancel = button("Cancel", () => this.stopEditing(), { key: "esc" });
    const form = h("form", {}, input, save, cancel);
    form.addEventListener("keydown", (event) => event.key === "Escape" && this.stopEditing());
    form.onsubmit = (event) => {
      event.preventDefault();
      if (input.value.trim()) this.page.decide([this], "replace", input.value.trim());
    };
    fill(this.editor, form, notes);
    this.element.classList.add("editing");
    input.focus();
  }

  stopEditing() {
    if (!this.element.classList.contains("editing")) return;
    this.element.classList.remove("editing");
    fill(this.editor);
    fill(this.examples, examples(this.item));
  }
}

// The second half of a double click would land on the next word, which has just moved up.
const once = (event) => event.detail < 2;

function summary(item) {
  const rise = item.last_day - item.day_before;
  const isNew = Date.now() / 1000 - item.first_seen < 86400;
  const days = `${number(item.last_day)} today, ${number(item.day_before)} yesterday`;
  const trend = isNew ? "▲ new today" : `${["▼ ", "", "▲ "][Math.sign(rise) + 1]}${days}`;
  const title = `${counted(item.last_day, "post")} in the last day, and ${number(item.day_before)} in the day before`;
  return h(
    "div.summary",
    {},
    h("h2", {}, h("bdi.word", {}, item.word), " ", language(item.lang)),
    h("p", {}, counted(item.posts, "post")),
    h(isNew || rise > 0 ? "p.trend.rising" : "p.trend", { title }, trend),
    h(
      "p.muted",
      { title: "Words that are mostly capitalized are often names" },
      h("meter", { value: item.capitalized, ariaHidden: "true" }),
      `${percent(item.capitalized)} capitalized`,
    ),
  );
}

function examples(item) {
  if (!item.examples.length) return h("li.muted", {}, "No recent example: examples expire.");
  return item.examples.map((text, index) => {
    const spans = item.marks[index].map(([start, end]) => ({ start, end }));
    return h(
      "li",
      { dir: "auto" },
      spliced(text, spans, (word) => h("mark", {}, word)),
    );
  });
}
