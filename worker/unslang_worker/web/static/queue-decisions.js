// What a key does to its rows. A decided word leaves at once, and returns if it can't be saved.

import * as api from "./api.js";
import { change, reportFailure, unsettled } from "./changes.js";
import { dialog, h } from "./dom.js";
import { editEntry } from "./entry-dialog.js";
import { decision, named, warning, word } from "./format.js";
import * as list from "./queue-list.js";
import { edit } from "./queue-row.js";

const VERDICTS = { w: "word", n: "name", i: "ignore" };

/** A replacement is for the first row only. */
export function press(key, rows) {
  const { word, lang, suggestions } = rows[0].item;
  const undone = () => list.putBack(rows);
  if (key in VERDICTS) judge(rows, VERDICTS[key]);
  else if (suggestions[key - 1]) decide(rows, "fallback", suggestions[key - 1].to);
  else if (key === "r") edit(rows[0], (to) => decide(rows, "fallback", to));
  else if (key === "e") {
    const entry = { word, lang, action: "replace", to: suggestions[0]?.to };
    editEntry(`Replace “${word}”`, entry, { key: "u", done: () => list.take(rows), undone });
  } else if (key === "s") {
    list.take(rows, list.skipped);
    change({ what: `skipping ${named(rows)}`, key: "u", said: () => `Skipped ${named(rows)}.`, undone });
  }
}

async function judge(rows, action) {
  const losses = rows.flatMap(({ item }) => (item.loss && action !== "ignore" ? warning(item.loss) : []));
  const ask = () => dialog("Overrule the pack?", h("div.scrolls", losses), "Save anyway").closed;
  if (!losses.length || (await ask())) decide(rows, action);
}

function decide(chosen, action, to = null) {
  let rows = chosen;
  const decided = (item) => (action === "ignore" ? item.ignore : { action, to });
  const proposal = ({ item }) => ({ lang: item.lang, word: item.word, version: 0, ...decided(item) });

  /** Words that a colleague has decided are left out, and the rest sent again. */
  async function send() {
    const outcome = await api.write("decisions", { decisions: rows.map(proposal) });
    const lost = rows.filter(({ item }) => outcome.current?.some(({ word }) => word === item.word));
    if (!lost.length || lost.length === rows.length) return outcome;
    reportFailure("saved", named(lost), outcome);
    rows = rows.filter((row) => !lost.includes(row));
    step.what = named(rows);
    return send();
  }

  const done = () => chosen.forEach((row) => list.unsaved.delete(row));
  function failed({ current }) {
    done();
    if (current) return;
    list.putBack(rows, !unsettled);
    list.select(rows, chosen.length > 1);
  }
  const said = () => ["Saved: ", word(step.what), " → ", decision({ action, to })];
  const step = { what: named(rows), key: "u", send, said, done, failed, undone: () => list.putBack(rows) };
  list.take(rows, list.unsaved);
  change(step);
}
