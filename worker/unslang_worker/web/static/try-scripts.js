// The panels that write the text in Kannada or Telugu: by its sound, with a choice of spellings, and word by word.

import * as api from "./api.js";
import { button, fill, h, select } from "./dom.js";
import { percent, spliced } from "./format.js";

const SCRIPTS = { kn: "Kannada", te: "Telugu" };
const OFFERED_WORDS = 12;

// These outlast a redraw, so that typing on loses no choice.
let chosenScript = null;
const chosenSpellings = new Map();

const scriptFor = ({ lang }) => chosenScript ?? (lang.startsWith("te") ? "te" : "kn");

export async function spellings({ text, explanation, reload }) {
  const to = scriptFor(explanation.result);
  const { words } = await api.post("transliterate", { text, to });
  if (!words.length) return null;
  const characters = Array.from(text);
  const latin = ({ start, end }) => characters.slice(start, end).join("");
  const key = (word) => `${to} ${word.start} ${latin(word)}`;
  const spelling = (word) => chosenSpellings.get(key(word)) ?? word.spellings[0].text;

  const native = h("p.native", { lang: to });
  const offers = [];
  function draw() {
    fill(native, spliced(text, words, (_, word) => spelling(word)).join(""));
    for (const { word, offer } of offers) offer.ariaPressed = offer.textContent === spelling(word);
  }
  const rows = words.slice(-OFFERED_WORDS).map((word) => {
    const choices = word.spellings.map(({ text, probability }) => {
      const choose = () => chosenSpellings.set(key(word), text) && draw();
      const offer = button(text, choose, { title: percent(probability) });
      offers.push({ word, offer });
      return offer;
    });
    const group = { lang: to, role: "group", ariaLabel: `Spellings of ${latin(word)}` };
    return [h("span.muted", {}, latin(word)), h("div.chips", group, choices)];
  });
  draw();

  const script = Object.assign(select("script", "Script", SCRIPTS), { value: to });
  script.oninput = () => (chosenScript = script.value) && reload();
  const note = words.length > OFFERED_WORDS ? `Spellings are offered for the last ${OFFERED_WORDS} words.` : "";
  // English is seldom typed to be spelled out, so its offers wait to be opened.
  const { lang, oov, words: count, edits } = explanation.result;
  const open = lang !== "en" || 2 * (oov - edits.length) > count || chosenScript !== null || chosenSpellings.size > 0;
  return [
    h("div.toolbar", {}, script, h("span.muted", {}, `By sound, for typing in Latin letters. ${note}`)),
    h("details", { open }, h("summary.muted", {}, "Spellings"), native, h("div.spellings", {}, rows)),
  ];
}

export async function gloss({ text, explanation: { result } }) {
  const to = scriptFor(result);
  const { normalized, pieces } = await api.post("gloss", { text, to, lang: result.lang });
  if (pieces.every(({ source }) => source === "missing" || source === "transliterated")) return null;
  const shown = spliced(normalized, pieces, (english, piece) =>
    h(
      "span.piece",
      { title: piece.source },
      piece.to === null ? `[${english}]` : piece.to || "–",
      piece.to !== null && h("span.muted", { lang: "en" }, english),
    ),
  );
  return [
    h("p.gloss", { lang: to }, shown),
    h("p.muted", {}, `A gloss in ${SCRIPTS[to]}: nothing is reordered or inflected. Words in brackets are not covered.`),
  ];
}
