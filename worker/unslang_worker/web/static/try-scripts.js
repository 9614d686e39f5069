// The panels that write the text in Kannada or Telugu: by its sound, and word by word.

import * as api from "./api.js";
import { button, h } from "./dom.js";
import { cutter, languageName, muted, percent, spliced } from "./format.js";

const OFFERED_WORDS = 12;

/** By script, word and which use of that word it is, so that typing elsewhere loses no choice. */
const chosenSpellings = new Map();

/** What the two panels show. Unless a script is `chosen`, only those two languages and English get any. */
export async function fetchScripts(result, chosen) {
  const language = result.lang.split("-")[0];
  const to = chosen || { kn: "kn", te: "te", en: "kn", und: "kn" }[language];
  if (!to) return;
  const { text } = result;
  // A few names are enough to make English pass for Kannada, so the gloss takes any text for English.
  const requests = [api.post("transliterate", { text, to }), api.post("gloss", { text, to, detect: false })];
  const [spelled, gloss] = await Promise.all(requests);
  if (spelled.error || gloss.error) return spelled.error ? spelled : gloss;
  // English is seldom typed to be spelled out.
  const isWanted = chosen || language !== "en" || 2 * (result.oov - result.edits.length) > result.words;
  return { result, to, words: isWanted ? spelled.words : [], gloss };
}

function spellings({ result: { text }, to, words, redraw }) {
  const [latin, uses] = [cutter(text), new Map()];
  const offers = words.map((word) => {
    uses.set(latin(word), (uses.get(latin(word)) ?? 0) + 1);
    const key = `${to} ${latin(word)} ${uses.get(latin(word))}`;
    return { ...word, key, spelling: chosenSpellings.get(key) ?? word.spellings[0].text };
  });
  const rows = offers.slice(-OFFERED_WORDS).map((word) => {
    const choices = word.spellings.map(({ text, probability }) => {
      const choose = () => chosenSpellings.set(word.key, text) && redraw();
      const [id, ariaPressed] = [`${word.key} ${text}`, text === word.spelling];
      return button(text, choose, { id, ariaPressed, title: percent(probability) });
    });
    const group = { lang: to, role: "group", ariaLabel: `Spellings of ${latin(word)}` };
    return [h("span.muted", latin(word)), h("div.chips", group, choices)];
  });
  const native = h("p.native", { lang: to }, spliced(text, offers, (_, word) => word.spelling).join(""));
  return words.length && [muted(languageName(to)), native, h("div.spellings", rows)];
}

function gloss({ result, to, gloss: { normalized, pieces } }) {
  const covered = pieces.filter((piece) => piece.to !== null).length;
  if (covered <= (result.lang === "en" ? 0 : pieces.length / 2)) return null;
  const shown = spliced(normalized, pieces, (english, { to, source }) => {
    const glossed = [to || "–", h("span.muted", { lang: "en" }, english)];
    return h("span.piece", { title: source }, to === null ? `[${english}]` : glossed);
  });
  return [muted(languageName(to)), h("p.gloss", { lang: to }, shown)];
}

export const SCRIPT_PANELS = { spellings, gloss };
