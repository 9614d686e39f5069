// Every change, with its author and time, and ways back.

import * as api from "./api.js";
import { change, triedFirst, undo } from "./changes.js";
import { button, empty, fill, filterBar, h, muted, searchBox } from "./dom.js";
import { entries, growing, signed } from "./format.js";
import { paged } from "./paged.js";
import { status } from "./shell.js";

export function historyPage(main) {
  const list = h("ol.changes");
  const filters = filterBar([searchBox("Search words, replacements and authors")], () => restart());

  async function fetchPage(limit, before = 0) {
    const query = filters.values();
    const page = await api.get("history", { ...query, before, limit });
    const items = page.changes?.map((each) => ({ ...each, query }));
    return { ...page, items, next: items?.length === limit && items.at(-1).version };
  }

  async function rollBack({ version }) {
    const path = `history/${version}/rollback`;
    const trial = await triedFirst("Roll back", `to version ${version}`, path);
    const send = () => api.write(path, { latest: trial.version }, { size: trial.size });
    const said = ({ size }) => `Rolled ${entries(size)} back to version ${version}.`;
    return trial && change({ what: `the rollback to version ${version}`, send, done, said });
  }

  function row(item, place) {
    const { version, size, note, query, differences } = item;
    const what = `version ${version} (${size === 1 ? differences[0].word : entries(size)})`;
    const step = { what, outcome: item, done };
    const isNewest = place === 0 && version >= status.version;
    const part = (range) => api.get(`history/${version}`, { ...query, ...range });
    const buttons = [
      size > 0 && button("Undo", () => undo(step), { id: `undo ${version}` }),
      !isNewest && button("Roll back to here", () => rollBack(item), { id: `to ${version}` }),
    ];
    return h(
      "li",
      h("div", h("strong", `Version ${version}`), muted(signed(item))),
      h("div", note && muted(note), growing(item, "differences", size, part)),
      h("div.controls", buttons),
    );
  }

  const nothing = empty("No changes", muted("Each decision is listed here, and can be undone."));
  const { end, refresh: done, restart } = paged(list, fetchPage, row, nothing);
  fill(main, filters.form, list, end);
}
