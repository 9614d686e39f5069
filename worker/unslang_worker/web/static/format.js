// How numbers, times, decisions and marked-up posts are shown.

import { h } from "./dom.js";

export const ACTIONS = {
  replace: "Replace",
  word: "Valid word",
  name: "Name",
  term: "Domain term",
  ignore: "Ignore",
};

export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
export const language = (tag) => h("span.tag", {}, tag === "*" ? "all" : tag);

export const languageChoices = (status, any = "") => ({
  [any]: "All languages",
  ...Object.fromEntries(status.languages.map((tag) => [tag, tag])),
});

/** The server's messages put commands in backticks. */
export const message = (text) =>
  sentence(text)
    .split("`")
    .map((part, i) => (i % 2 ? h("code", {}, part) : part));

export function time(seconds) {
  const date = new Date(seconds * 1000);
  const text = date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return h("time", { dateTime: date.toISOString() }, text);
}

export function decision(value) {
  if (!value) return h("span.muted", {}, "no entry");
  if (value.action === "replace") return h("bdi.to", {}, value.to);
  return h("span.verdict", {}, ACTIONS[value.action].toLowerCase());
}

export function difference({ lang, word, before, after }) {
  const was = before && h("span.muted", {}, " was ", decision(before));
  return h("li", {}, h("bdi.word", {}, word), " ", language(lang), " → ", decision(after), was);
}

/** `text` with each span replaced by `render(piece, span)`. Offsets count code points, as the API's do. */
export function spliced(text, spans, render) {
  const characters = Array.from(text);
  const pieces = [];
  let position = 0;
  for (const span of spans) {
    pieces.push(characters.slice(position, span.start).join(""));
    pieces.push(render(characters.slice(span.start, span.end).join(""), span));
    position = span.end;
  }
  return [...pieces, characters.slice(position).join("")];
}

/** A post with each edit struck out and followed by what it became. */
export const edited = (result) =>
  spliced(result.text, result.edits, (old, edit) => {
    const title = `${edit.rule}, ${percent(edit.confidence)} confident`;
    return h("span.edit", { title }, h("del", {}, old), edit.to && h("ins", {}, edit.to));
  });

export const notices = ({ warnings, notes = [] }) => [
  warnings.map((text) => h("p.notice.warning", {}, sentence(text))),
  notes.map((text) => h("p.notice", {}, sentence(text))),
];

export const failed = (error) => h("p.notice.error", {}, message(error.message));

export const effects = (preview) =>
  preview.effects.map(({ after }) => h("li", { dir: "auto" }, edited(after)));
