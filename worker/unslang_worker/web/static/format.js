// How numbers, times, languages, decisions and marked-up posts are shown.

import { button, fill, h } from "./dom.js";

const VERDICTS = { word: "valid word", term: "domain term" };
const LANGUAGE_NAMES = new Intl.DisplayNames("en", { type: "language" });

export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
export const entries = (count) => counted(count, "entry", "entries");
export const muted = (...content) => h("p.muted", content);
export const tag = (text) => h("span.tag", text === "*" ? "all" : text);
export const word = (text, lang) => [h("bdi.word", text), lang && [" ", tag(lang)]];

export function languageName(lang) {
  try {
    return lang === "und" ? "Undecided" : LANGUAGE_NAMES.of(lang);
  } catch {
    return lang; // The server takes some tags that browsers don't.
  }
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
  const outcome = to ? h("bdi.to", to) : h("span.verdict", VERDICTS[action] ?? action);
  return [outcome, h("span.muted", limits)];
}

function difference({ lang, word: text, before, after }) {
  const was = before && h("span.muted", " (was ", decision(before), ")");
  return [word(text, lang), " → ", decision(after), was];
}

/** The list `answer[field]`, which has `total` items in all. `part({start, limit})` fetches more of it. */
export function growing(answer, field, total, part, start = 0) {
  const items = answer[field].map(field === "warnings" ? warning : difference);
  const end = start + items.length;
  const more = h("li", total > end && button(`and ${number(total - end)} more`, grow));
  async function grow() {
    const next = await part({ start: end, limit: 500 });
    fill(more, next.error ? [more.firstChild, notices(next)] : growing(next, field, total, part, end));
  }
  return h("ul.differences", items.map((item) => h("li", item)), more);
}

/** A dry run's count, a `remark` on it, and its lists. */
export const outcomeInFull = (outcome, part, remark) => [
  h("p", outcome.size ? entries(outcome.size) : "Nothing", " would change.", remark),
  h("div.scrolls", outcome.warned && growing(outcome, "warnings", outcome.warned, part)),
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

/** What a preview says, or the error that came in its place. */
export const notices = ({ error, warnings = [], notes = [] }) => [
  error && notice(error, "error"),
  warnings.map(warning),
  notes.map((text) => notice(text)),
];

export const effects = ({ effects = [] }) =>
  effects.map(({ after }) => h("li", { dir: "auto" }, edited(after)));
