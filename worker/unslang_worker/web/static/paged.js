// A list that is loaded a page at a time.

import { button, empty, fill, h, turns } from "./dom.js";
import { message } from "./format.js";

/**
 * Gives a function that loads `list` from its start. `fetchPage(cursor)` gives `{rows, next}`,
 * and `end` holds the button for the next page, or `nothing()` when there are no rows.
 */
export function paged(list, end, fetchPage, nothing) {
  const turn = turns();
  async function load(cursor) {
    const isLast = turn();
    const page = await fetchPage(cursor).catch((error) => error);
    if (!isLast()) return;
    if (page instanceof Error)
      return void fill(end, empty("This can't be shown", h("p", {}, message(page.message))));
    if (!cursor) fill(list);
    list.append(...page.rows);
    const more =
      page.next &&
      h(
        "div.more",
        {},
        button("Show more", () => load(page.next)),
      );
    fill(end, list.children.length ? more : nothing());
  }
  return () => load();
}
