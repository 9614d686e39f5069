// Every change, with its author and time, and ways back.

import * as api from "./api.js";
import { change, triedFirst, undo } from "./changes.js";
import { button, h } from "./dom.js";
import * as filters from "./filters.js";
import { entries, growing, muted, signed } from "./format.js";
import { paged } from "./paged.js";
import { status } from "./shell.js";

async function rollBack(version) {
  const path = `history/${version}/rollback`;
  const trial = await triedFirst("Roll back", `to version ${version}`, path);
  const send = () => api.write(path, { latest: trial.version }, { size: trial.size });
  const said = ({ size }) => `Rolled ${entries(size)} back to version ${version}.`;
  return trial && change({ what: `the rollback to version ${version}`, send, done, said });
}

function row(item, place) {
  const { version, size, note, differences } = item;
  const what = `version ${version} (${size === 1 ? differences[0].word : entries(size)})`;
  const step = { what, outcome: item, done };
  const isNewest = place === 0 && version >= status.version;
  const part = (range) => api.get(`history/${version}`, { ...filters.values(), ...range });
  return h(
    "li",
    h("div", h("strong", `Version ${version}`), muted(signed(item))),
    h("div", note && muted(note), growing(item, "differences", size, part)),
    h(
      "div.controls",
      size && button("Undo", () => undo(step), { id: `undo ${version}` }),
      !isNewest && button("Roll back to here", () => rollBack(version), { id: `to ${version}` }),
    ),
  );
}

const done = paged({ path: "history", field: "changes", cursor: "before" }, row);
