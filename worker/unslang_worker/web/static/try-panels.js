// The panels that explain the text. Each is given the explanation, and `reload`.

import { button, h } from "./dom.js";
import { editEntry } from "./entry-dialog.js";
import { counted, cutter, edited, languageName, muted, notice, percent, tag, word } from "./format.js";
import { status } from "./shell.js";

function outcome({ result }) {
  const { lang, pack, edits, words, oov, dictionary } = result;
  const counts = `${counted(edits.length, "edit")} · ${counted(words, "word")}, ${oov} out of vocabulary`;
  const versions = `${pack && `pack ${pack}, `}dictionary ${dictionary}`;
  const consequence = pack ? "only words in Latin letters are read, as English" : "no word is checked";
  return [
    h("p.normalized", { dir: "auto" }, result.normalized),
    edits.length && h("p.marked", { dir: "auto" }, edited(result)),
    !status.languages.includes(lang) && notice(`there is no pack for this language, so ${consequence}`),
    muted(`${languageName(lang)} `, tag(lang), ` · ${counts} · ${versions}`),
  ];
}

function edits({ result, tokens, reasons }) {
  const cut = cutter(result.text);
  return result.edits.map((edit) => {
    const token = tokens.find(({ start, end }) => start <= edit.start && edit.start < end);
    const also = (token?.candidates ?? [])
      .filter(({ to, confidence }) => confidence >= 0.01 && to.toLowerCase() !== edit.to.toLowerCase())
      .map(({ to, confidence }) => `${to} ${percent(confidence)}`);
    const others = also.length && muted(`Also considered: ${also.join(", ")}`);
    return h(
      "tr",
      h("td", word(cut(edit)), " → ", edit.to.trim() ? h("bdi.to", edit.to) : h("span.muted", "removed")),
      h("td", tag(edit.rule), " ", percent(edit.confidence)),
      h("td", reasons[edit.rule], others),
    );
  });
}

function unknown({ result: { unknown, lang }, reload: done }) {
  const decide = (word) => editEntry(`Decide “${word}”`, { word, lang, action: "fallback" }, { done });
  return unknown.map((word) => button(word, () => decide(word), { id: `decide ${word}` }));
}

function kept({ result: { text, entities } }) {
  const cut = cutter(text);
  return entities.map((each) => h("span.chip", h("bdi", cut(each)), " ", h("span.muted", each.kind)));
}

export const PANELS = { outcome, unknown, edits, kept };
