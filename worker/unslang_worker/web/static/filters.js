// The bar above a list. Its values live in the address, so that every view can be linked to.

import { $, setValues, valuesOf } from "./dom.js";

export const form = $(".toolbar");
export const values = () => valuesOf(form);

export function set(name, value) {
  form[name].value = value;
  form.oninput();
}

/** Calls `show` now, and after each change. */
export function watch(show) {
  setValues(form, Object.fromEntries(new URLSearchParams(location.search)));
  form.oninput = () => {
    history.replaceState(null, "", `?${new URLSearchParams(values())}`);
    show();
  };
  form.search.onkeydown = ({ key, target }) => {
    if (key === "Escape" && target.value) set("search", "");
  };
  show();
}
