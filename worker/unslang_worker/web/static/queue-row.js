// One word of the queue: its counts, its examples, and the controls that decide it.

import * as api from "./api.js";
import { $, copyOf, fill, h, isReady } from "./dom.js";
import { counted, effects, muted, notices, number, percent, spliced, word } from "./format.js";

/** An element that has its `item`. */
export function queueRow(item) {
  const suggestions = item.suggestions.map(({ to, rule, confidence }, index) => {
    const title = `Replace with “${to}” where it is unknown (${rule})`;
    const share = h("span.confidence", confidence < 0.005 ? "<1%" : percent(confidence));
    return h("button.suggestion", { value: index + 1, title }, h("bdi", to), share);
  });
  return h(
    "li.row",
    { id: `row ${item.lang} ${item.word}`, tabIndex: -1, item },
    h("input", { type: "checkbox", ariaLabel: `Select ${item.word}`, tabIndex: -1 }),
    summary(item),
    h("ul.examples", examples(item)),
    h("div.suggestions", suggestions.length ? suggestions : muted("No suggestions")),
    copyOf("actions"),
  );
}

function summary(item) {
  const rise = item.last_day - item.day_before;
  const isNew = Date.now() / 1000 - item.first_seen < 86400;
  const days = `${number(item.last_day)} today, ${number(item.day_before)} yesterday`;
  const trend = isNew ? "▲ new today" : `${["▼ ", "", "▲ "][Math.sign(rise) + 1]}${days}`;
  return h(
    "div.summary",
    h("h2", word(item.word, item.lang)),
    h("p", counted(item.posts, "post")),
    h(isNew || rise > 0 ? "p.trend.rising" : "p.trend", { title: days }, trend),
    item.readings.length && muted(`Where sure, the pack writes: ${item.readings.join(", ")}`),
  );
}

function examples({ examples, marks }) {
  if (!examples.length) return h("li.muted", "No recent example: examples expire.");
  return examples.map((text, index) => {
    const spans = marks[index].map(([start, end]) => ({ start, end }));
    return h("li", { dir: "auto" }, spliced(text, spans, (piece) => h("mark", piece)));
  });
}

/** Opens a box for a replacement, whose effect on the examples shows as it is typed. */
export function edit(row, save) {
  const { lang, word } = row.item;
  const form = h("form.editor", { autocomplete: "off" }, copyOf("editor"));
  const to = () => form.to.value.trim();
  const ask = () => isReady(form) && api.post("preview", { lang, word, action: "fallback", to: to() });
  form.oninput = api.follow(ask, (preview) => {
    if (!form.isConnected) return;
    fill($(".preview", form), notices(preview));
    fill($(".examples", row), preview.effects?.length ? effects(preview) : examples(row.item));
  });
  form.onsubmit = () => save(to());
  form.onreset = () => stopEditing(row);
  form.onkeydown = ({ key }) => void (key === "Escape" && stopEditing(row));
  stopEditing(row);
  row.append(form);
  form.to.ariaLabel = `Replacement for ${word}`;
  form.to.focus();
}

export function stopEditing(row) {
  if ($(".editor:focus-within", row)) row.focus({ preventScroll: true });
  $(".editor", row)?.remove();
  fill($(".examples", row), examples(row.item));
}
