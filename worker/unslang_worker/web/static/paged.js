// A filtered list that is shown a part at a time, and keeps its length when it is loaded again.

import * as api from "./api.js";
import { $, button, copyOf, fill } from "./dom.js";
import * as filters from "./filters.js";
import { entries } from "./format.js";
import { complain } from "./shell.js";

const PAGE_SIZE = 50;
const MOST_A_REQUEST = 500;

/**
 * Fills the page's `.list` with a `row(item)` for each of the answer's `field`, and gives a function that
 * does so again. `cursor` is the parameter of `path` that takes the answer's `next`.
 */
export function paged({ path, field, cursor }, row) {
  let wanted;

  async function load(count = wanted, place) {
    const limit = Math.min(count, MOST_A_REQUEST);
    const page = await api.get(path, { ...filters.values(), ...place, limit });
    if (!page.next || page[field].length >= count) return page;
    const rest = await load(count - page[field].length, { [cursor]: page.next });
    return { ...rest, [field]: page[field].concat(rest[field]) };
  }

  const refresh = api.follow(load, ({ error, [field]: items, next, total }) => {
    complain(error && `This list is out of date: ${error}`, path);
    if (error) return;
    fill($(".list"), items.map(row));
    if (total >= 0) fill($(".total"), total && entries(total));
    const more = next && button("Show more", () => show(wanted + PAGE_SIZE), { id: "more" });
    fill($(".more"), items.length ? more : copyOf("nothing"));
  });

  function show(count = PAGE_SIZE) {
    wanted = count;
    refresh();
  }
  filters.watch(show);
  return refresh;
}
