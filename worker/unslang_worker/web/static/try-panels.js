// The panels under the text box. Each has a title and `render({text, explanation, status, reload})`,
// which may be async and call the API; a panel that renders null is hidden.

import { button, h, table } from "./dom.js";
import { editEntry } from "./entry-dialog.js";
import { counted, edited, language, percent } from "./format.js";
import { gloss, spellings } from "./try-scripts.js";

const REASONS = {
  dictionary: "Your dictionary says so.",
  "short-form": "The pack knows this short form, and it fits here.",
  elongation: "Letters were repeated for emphasis.",
  spelling: "It is a slip away from a standard word.",
  apostrophe: "An apostrophe was missing.",
  "curly-apostrophe": "A curly apostrophe is straightened.",
  html: "An HTML escape is undone.",
  mojibake: "It was read in the wrong encoding.",
  invisible: "An invisible character was inside the word.",
  contraction: "A contraction was broken apart.",
  styled: "It was written in styled letters.",
  "look-alike": "It had letters of another script.",
  accent: "It had a stray accent.",
  leet: "Digits or signs stood for letters.",
  starred: "Only one word fits the stars.",
  spaced: "Its letters were set apart.",
  split: "Words were run together.",
  merge: "One word was written as several.",
  sound: "It was spelled as it sounds.",
  omission: "Letters were left out.",
  truncation: "The word was cut short.",
};

function result({ explanation: { result } }) {
  const counts = `${counted(result.edits.length, "edit")} · ${counted(result.words, "word")}, ${result.oov} out of vocabulary`;
  return [
    h("p.normalized", { dir: "auto" }, result.normalized),
    result.edits.length > 0 && h("p.marked", { dir: "auto" }, edited(result)),
    h(
      "p.muted",
      {},
      language(result.lang),
      ` ${counts} · pack ${result.pack}, dictionary ${result.dictionary}`,
    ),
  ];
}

function edits({ explanation: { result, tokens } }) {
  if (!result.edits.length) return null;
  const characters = Array.from(result.text);
  const rows = result.edits.map((edit) => {
    const token = tokens.find(({ start, end }) => start <= edit.start && edit.start < end);
    const others = (token?.candidates ?? []).filter(({ to }) => to.toLowerCase() !== edit.to.toLowerCase());
    const also = others
      .filter(({ confidence }) => confidence >= 0.01)
      .map(({ to, confidence }) => `${to} ${percent(confidence)}`);
    const becomes = edit.to.trim() ? h("bdi.to", {}, edit.to) : h("span.muted", {}, "removed");
    return h(
      "tr",
      {},
      h("td", {}, h("bdi.word", {}, characters.slice(edit.start, edit.end).join("")), " → ", becomes),
      h("td", {}, h("span.tag", {}, edit.rule), " ", percent(edit.confidence)),
      h(
        "td",
        {},
        REASONS[edit.rule] ?? token?.note,
        also.length > 0 && h("p.muted", {}, `Also considered: ${also.join(", ")}`),
      ),
    );
  });
  return table("plain", ["Edit", "Rule and confidence", "Why"], h("tbody", {}, rows));
}

function unknown({ explanation: { result }, status, reload }) {
  if (!result.unknown.length) return null;
  const decide = (word) =>
    editEntry(`Decide “${word}”`, { word, lang: result.lang, action: "replace" }, status, reload);
  return [
    h(
      "div.chips",
      {},
      result.unknown.map((word) => button(word, () => decide(word))),
    ),
    h("p.muted", {}, "Left as written. In a stream they would join the queue. Choose one to decide it now."),
  ];
}

function untouched({ explanation: { result } }) {
  if (!result.entities.length) return null;
  const characters = Array.from(result.text);
  const chips = result.entities.map(({ kind, start, end }) =>
    h("span.chip", {}, h("bdi", {}, characters.slice(start, end).join("")), " ", h("span.muted", {}, kind)),
  );
  return h("div.chips", {}, chips);
}

export const PANELS = [
  { title: "Result", render: result },
  { title: "Unknown words", render: unknown },
  { title: "Edits", render: edits },
  { title: "Not words to fix", render: untouched },
  { title: "In Kannada or Telugu script", render: spellings },
  { title: "Word by word", render: gloss },
];
