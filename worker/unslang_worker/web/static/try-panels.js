// The panels that explain the text. Each is given `{result, tokens, reload}`.

import { button, h, muted, table } from "./dom.js";
import { editEntry } from "./entry-dialog.js";
import { counted, cutter, edited, languageName, notice, percent, tag, word } from "./format.js";
import { status } from "./shell.js";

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
  pattern: "It follows one of this language's ways to shorten words, such as a 2 for a repeat.",
  case: "The pack's corpus writes it in another letter case.",
  acronym: "The settings spell acronyms out.",
  mask: "The settings put a placeholder for its kind.",
  strip: "The settings remove its kind.",
};

function outcome({ result }) {
  const { lang, pack, edits, words, oov, dictionary } = result;
  const counts = `${counted(edits.length, "edit")} · ${counted(words, "word")}, ${oov} out of vocabulary`;
  const versions = `${pack && `pack ${pack}, `}dictionary ${dictionary}`;
  const consequence = pack ? "only words in Latin letters are read, as English" : "no word is checked";
  return [
    h("p.normalized", { dir: "auto" }, result.normalized),
    edits.length > 0 && h("p.marked", { dir: "auto" }, edited(result)),
    !status.languages.includes(lang) && notice(`there is no pack for this language, so ${consequence}`),
    muted(`${languageName(lang)} `, tag(lang), ` · ${counts} · ${versions}`),
  ];
}

function edits({ result, tokens }) {
  const cut = cutter(result.text);
  const rows = result.edits.map((edit) => {
    const token = tokens.find(({ start, end }) => start <= edit.start && edit.start < end);
    const also = (token?.candidates ?? [])
      .filter(({ to, confidence }) => confidence >= 0.01 && to.toLowerCase() !== edit.to.toLowerCase())
      .map(({ to, confidence }) => `${to} ${percent(confidence)}`);
    const others = also.length > 0 && muted(`Also considered: ${also.join(", ")}`);
    return h(
      "tr",
      h("td", word(cut(edit)), " → ", edit.to.trim() ? h("bdi.to", edit.to) : h("span.muted", "removed")),
      h("td", h("span.tag", edit.rule), " ", percent(edit.confidence)),
      h("td", REASONS[edit.rule] ?? token?.note, others),
    );
  });
  return rows.length > 0 && table("plain", ["Edit", "Rule and confidence", "Why"], h("tbody", rows));
}

function unknown({ result: { unknown, lang }, reload: done }) {
  const decide = (word) => editEntry(`Decide “${word}”`, { word, lang, action: "fallback" }, { done });
  const chips = unknown.map((word) => button(word, () => decide(word), { id: `decide ${word}` }));
  const note = muted("Left as written. In a stream they would join the queue. Choose one to decide it now.");
  return chips.length > 0 && [h("div.chips", chips), note];
}

function kept({ result: { text, entities } }) {
  const cut = cutter(text);
  const chips = entities.map((each) => h("span.chip", h("bdi", cut(each)), " ", h("span.muted", each.kind)));
  return chips.length > 0 && h("div.chips", chips);
}

export const PANELS = { Result: outcome, "Unknown words": unknown, Edits: edits, "Not words to fix": kept };
