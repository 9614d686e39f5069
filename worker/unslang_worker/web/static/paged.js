// A list that is shown a part at a time, and keeps its length when it is loaded again.

import * as api from "./api.js";
import { button, fill, h } from "./dom.js";
import { complain } from "./shell.js";

const PAGE_SIZE = 50;
const MOST_A_REQUEST = 500;

/** `fetchPage(limit, cursor)` gives `{items, next}`. `end` goes after the `list`. */
export function paged(list, fetchPage, row, nothing) {
  const end = h("div.more");
  let wanted = PAGE_SIZE;

  async function load() {
    const items = [];
    let page = {};
    do {
      page = await fetchPage(Math.min(wanted - items.length, MOST_A_REQUEST), page.next);
      items.push(...(page.items ?? []));
    } while (page.next && items.length < wanted);
    return { ...page, items };
  }

  const refresh = api.follow(load, ({ error, items, next }) => {
    complain(error && `This list is out of date: ${error}`, list);
    if (error) return;
    fill(list, items.map(row));
    const more = next && button("Show more", () => show(wanted + PAGE_SIZE), { id: "more" });
    fill(end, items.length ? more : nothing);
  });

  function show(count = PAGE_SIZE) {
    wanted = count;
    refresh();
  }
  refresh();
  return { end, refresh, restart: () => show() };
}
