// One word of the queue: its counts, its examples, and the controls that decide it.

import * as api from "./api.js";
import { button, fill, h, kbd, muted, textBox } from "./dom.js";
import { counted, effects, notices, number, percent, spliced, tag, word } from "./format.js";

/** By key. */
export const VERDICTS = {
  w: { action: "word", label: "Valid word", title: "Count it as standard from now on" },
  n: { action: "name", label: "Name", title: "Leave it alone, and report it as a name" },
  i: { action: "ignore", label: "Ignore", title: "Leave it alone, still out of vocabulary" },
  s: { label: "Skip", title: "Leave it for another time" },
};

export const rowId = ({ lang, word }) => `row ${lang} ${word}`;

export const verdictButtons = (press) =>
  Object.entries(VERDICTS).map(([key, { label, title }]) => button(label, () => press(key), { key, title }));

/**
 * An element with `item`, `checkbox`, `edit()` and `leave()`. Its buttons call `press(key, row)`,
 * as the keys do, and its box for a replacement calls `replace(row, to)`.
 */
export function queueRow(item, press, replace) {
  const checkbox = h("input", { type: "checkbox", ariaLabel: `Select ${item.word}`, tabIndex: -1 });
  const [shown, editor] = [h("ul.examples", examples(item)), h("div.editor")];
  const pressHere = (key) => press(key, row);
  const suggestions = item.suggestions.map(({ to, rule, confidence }, index) => {
    const [key, title] = [String(index + 1), `Replace with “${to}” where it is unknown (${rule})`];
    const label = [h("bdi", to), h("span.confidence", confidence < 0.005 ? "<1%" : percent(confidence))];
    return button(label, () => pressHere(key), { key, title, kind: "suggestion" });
  });
  const buttons = [
    button("Replace…", () => pressHere("r"), { key: "r", title: "Only where it is unknown, as here" }),
    button("Everywhere…", () => pressHere("e"), { key: "e", title: "Replace every use of it" }),
    verdictButtons(pressHere),
  ];

  /** Opens a box for a replacement, whose effect on the examples shows as it is typed. */
  function edit() {
    const input = textBox(`Replacement for ${item.word}`, { placeholder: "Type the standard form" });
    const notes = h("div");
    const proposal = () => ({ lang: item.lang, word: item.word, action: "fallback", to: input.value });
    const ask = () => (input.isConnected && input.value.trim() ? api.post("preview", proposal()) : {});
    input.oninput = api.follow(ask, (preview) => {
      fill(notes, notices(preview));
      fill(shown, input.isConnected && preview.effects?.length ? effects(preview) : examples(item));
    });
    const cancel = button("Cancel", stopEditing, { key: "esc" });
    const form = h("form", input, h("button.primary", kbd("↵"), "Save"), cancel);
    form.addEventListener("keydown", (event) => event.key === "Escape" && stopEditing());
    form.onsubmit = (event) => {
      event.preventDefault();
      if (input.value.trim()) replace(row, input.value.trim());
    };
    fill(editor, form, notes);
    input.focus();
  }

  function stopEditing() {
    if (!editor.hasChildNodes()) return;
    if (editor.contains(document.activeElement)) row.focus({ preventScroll: true });
    fill(editor);
    fill(shown, examples(item));
  }

  function leave() {
    stopEditing();
    row.ariaCurrent = null;
  }

  const properties = { id: rowId(item), tabIndex: -1, item, checkbox, edit, leave };
  const offered = h("div.suggestions", suggestions.length ? suggestions : h("span.muted", "No suggestions"));
  const actions = h("div.actions", buttons);
  const row = h("li.row", properties, checkbox, summary(item), shown, offered, actions, editor);
  return row;
}

function summary(item) {
  const rise = item.last_day - item.day_before;
  const isNew = Date.now() / 1000 - item.first_seen < 86400;
  const days = `${number(item.last_day)} today, ${number(item.day_before)} yesterday`;
  const trend = isNew ? "▲ new today" : `${["▼ ", "", "▲ "][Math.sign(rise) + 1]}${days}`;
  return h(
    "div.summary",
    h("h2", word(item.word), " ", tag(item.lang)),
    h("p", counted(item.posts, "post")),
    h(isNew || rise > 0 ? "p.trend.rising" : "p.trend", { title: days }, trend),
    item.readings.length > 0 && muted(`Where sure, the pack writes: ${item.readings.join(", ")}`),
  );
}

function examples({ examples, marks }) {
  if (!examples.length) return h("li.muted", "No recent example: examples expire.");
  return examples.map((text, index) => {
    const spans = marks[index].map(([start, end]) => ({ start, end }));
    return h("li", { dir: "auto" }, spliced(text, spans, (piece) => h("mark", piece)));
  });
}
