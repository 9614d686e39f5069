// Every change, with its author and time, and ways back.

import * as api from "./api.js";
import { button, dialog, empty, fill, filterBar, h, searchBox } from "./dom.js";
import { difference, number, time } from "./format.js";
import { paged } from "./paged.js";
import { complain, saved } from "./shell.js";

const PAGE_SIZE = 50;

export function historyPage(main) {
  const [list, end] = [h("ol.changes"), h("div")];
  const filters = filterBar([searchBox("word", "Changes to one word")], () => reload());
  let latest = 0;

  async function fetchPage(before = 0) {
    if (!before) latest = (await api.get("history", { limit: 1 })).changes[0]?.version ?? 0;
    const { changes } = await api.get("history", { ...filters.values(), before, limit: PAGE_SIZE });
    return { rows: changes.map(row), next: changes.length === PAGE_SIZE ? changes.at(-1).version : null };
  }
  const nothing = () => empty("No changes", h("p", {}, "Each decision is listed here, and can be undone."));
  const reload = paged(list, end, fetchPage, nothing);

  async function send(path, body, text) {
    try {
      saved(await api.post(path, body), text, reload);
    } catch (error) {
      complain(`Nothing was changed: ${error.message}`);
      reload();
    }
    return true;
  }

  function rollBack({ version }) {
    const text = `Every change after version ${version} is reversed, for all words and on every worker. The rollback is a change itself, so you can undo it.`;
    const confirm = () =>
      send(`history/${version}/rollback`, { latest }, `Rolled back to version ${version}.`);
    dialog(
      `Roll back to version ${version}?`,
      h("p", {}, text),
      confirm,
      h("button.primary", {}, "Roll back"),
    );
  }

  function row(change) {
    const { version, size, differences } = change;
    const more =
      size > differences.length && h("li.muted", {}, `and ${number(size - differences.length)} more`);
    return h(
      "li",
      {},
      h(
        "div",
        {},
        h("strong", {}, `Version ${version}`),
        h("p.muted", {}, h("bdi", {}, change.author), ", ", time(change.time)),
      ),
      h(
        "div",
        {},
        change.note && h("p.muted", {}, change.note),
        h("ul.differences", {}, differences.map(difference), more),
      ),
      h(
        "div.controls",
        {},
        size > 0 && button("Undo", () => send(`history/${version}/undo`, {}, `Undid version ${version}.`)),
        version < latest && button("Roll back to here", () => rollBack(change)),
      ),
    );
  }

  fill(main, filters.form, list, end);
  reload();
}
