// How numbers, times, languages, decisions and marked-up posts are shown.

import { button, fill, h, select } from "./dom.js";

export const ACTIONS = {
  fallback: "Replace where unknown",
  replace: "Replace everywhere",
  word: "Valid word",
  name: "Name",
  term: "Domain term",
  ignore: "Ignore",
};

const LANGUAGE_NAMES = new Intl.DisplayNames("en", { type: "language" });

export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
export const entries = (count) => counted(count, "entry", "entries");
export const word = (text) => h("bdi.word", text);
export const tag = (lang) => h("span.tag", lang === "*" ? "all" : lang);

export function languageName(lang) {
  try {
    return lang === "und" ? "Undecided" : LANGUAGE_NAMES.of(lang);
  } catch {
    return lang; // The server takes some tags that browsers don't.
  }
}

/** The value `any` comes first, under `label`. */
export function languageMenu(any, label, tags) {
  const name = (lang) => (lang === any ? label : languageName(lang));
  return select("lang", "Language", [...new Set([any, ...tags])].map((lang) => [lang, name(lang)]));
}

/** The words of some of the queue's rows. */
export function named(rows) {
  const words = rows.slice(0, 3).map((row) => row.item.word);
  return words.join(", ") + (rows.length > 3 ? ` and ${number(rows.length - 3)} more` : "");
}

/** As a sentence. The server's messages put commands in backticks. */
export const message = (text) =>
  (text[0].toUpperCase() + text.slice(1) + (/[.?!…]$/.test(text) ? "" : "."))
    .split("`")
    .map((part, i) => (i % 2 ? h("code", part) : part));

export const notice = (text, kind = "note") => h(`p.notice.${kind}`, message(text));
export const warning = (text) => notice(text, "warning");

export function signed({ author, time }) {
  const date = new Date(time * 1000);
  const text = date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return [h("bdi", author), ", ", h("time", { dateTime: date.toISOString() }, text)];
}

export function decision(value) {
  if (!value) return h("span.muted", "no entry");
  const { action, to, written } = value;
  const limits = [action === "fallback" && " where unknown", written && ` if written ${written}`];
  const outcome = to ? h("bdi.to", to) : h("span.verdict", ACTIONS[action].toLowerCase());
  return [outcome, h("span.muted", limits)];
}

function difference({ lang, word: text, before, after }) {
  const was = before && h("span.muted", " (was ", decision(before), ")");
  return [word(text), " ", tag(lang), " → ", decision(after), was];
}

/** The list `answer[field]`, which has `total` items in all. `part({start, limit})` fetches more of it. */
export function growing(answer, field, total, part, start = 0) {
  const items = answer[field].map(field === "warnings" ? warning : difference);
  const [end, more, problem] = [start + items.length, h("li"), h("span")];
  async function grow() {
    const next = await part({ start: end, limit: 500 });
    if (next.error) fill(problem, notices(next));
    else fill(more, growing(next, field, total, part, end));
  }
  fill(more, total > end && [button(`and ${number(total - end)} more`, grow), problem]);
  return h("ul.differences", items.map((item) => h("li", item)), more);
}

export const outcomeInFull = (outcome, part) => [
  h("div.scrolls", outcome.warned > 0 && growing(outcome, "warnings", outcome.warned, part)),
  h("div.scrolls", growing(outcome, "differences", outcome.size, part)),
];

/** Gives the text of a span. Offsets count code points, as the API's do. */
export function cutter(text) {
  const characters = Array.from(text);
  return ({ start, end }) => characters.slice(start, end).join("");
}

/** `text` with each span replaced by `render(piece, span)`. */
export function spliced(text, spans, render) {
  const cut = cutter(text);
  const before = (index) => cut({ start: spans[index - 1]?.end ?? 0, end: spans[index]?.start });
  return [...spans.flatMap((span, index) => [before(index), render(cut(span), span)]), before(spans.length)];
}

/** A post with each edit struck out and followed by what it became. */
export const edited = ({ text, edits }) =>
  spliced(text, edits, (old, { to, rule, confidence }) =>
    h("span.edit", { title: `${rule}, ${percent(confidence)} confident` }, h("del", old), to && h("ins", to)),
  );

/** These two show a preview, or the error that came in its place. */
export const notices = ({ error, warnings = [], notes = [] }) => [
  error && notice(error, "error"),
  warnings.map(warning),
  notes.map((text) => notice(text)),
];
export const effects = ({ effects }) => effects.map(({ after }) => h("li", { dir: "auto" }, edited(after)));
