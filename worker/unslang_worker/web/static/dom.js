// Builds elements. Strings only ever become text nodes, so a post can't become markup.

/** `h("p.note", {title: "…"}, "text", child)`. Properties are optional; children may be nested or false. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  const element = Object.assign(document.createElement(tag), properties);
  if (classes.length) element.classList.add(...classes);
  return fill(element, children);
}

/** Replaces the children. The focus stays on the element with the same id, or else at the same place. */
export function fill(element, ...children) {
  const focused = document.activeElement;
  const place = [...element.children].findIndex((child) => child.contains(focused));
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  if (place >= 0) refocus(focused, element.children[place]);
  return element;
}

function refocus(was, nearby) {
  const same = was.isConnected ? was : document.getElementById(was.id);
  const target = same ?? Object.assign(nearby ?? document.querySelector("main"), { tabIndex: -1 });
  target.focus({ preventScroll: true });
}

/** Takes no second press while `action` is under way, and none at all once that has given `true`. */
function guarded(element, action) {
  return async (event) => {
    event.preventDefault();
    if (element.ariaDisabled) return;
    element.ariaDisabled = "true";
    if ((await action()) !== true) element.ariaDisabled = null;
  };
}

// A double click's second half, or a held Enter, would press whatever has just taken the first one's place.
function swallowRepeat(event) {
  const { detail, repeat, key, target } = event;
  const isHeldEnter = repeat && key === "Enter" && !target.matches("textarea");
  if (!isHeldEnter && !(detail > 1 && target.closest("button"))) return;
  event.preventDefault();
  event.stopPropagation();
}
for (const type of ["mousedown", "click", "keydown"]) addEventListener(type, swallowRepeat, true);

export const kbd = (key) => h("kbd", { ariaHidden: "true" }, key);

export function button(label, action, { key, kind = "", ...properties } = {}) {
  const element = h("button", { type: "button", className: kind, ...properties }, key && kbd(key), label);
  element.onclick = guarded(element, action);
  return element;
}

/** `choices` maps each value to its label, or is a list of such pairs. */
export function select(name, label, choices) {
  const pairs = Array.isArray(choices) ? choices : Object.entries(choices);
  return h("select", { name, ariaLabel: label }, pairs.map(([value, text]) => new Option(text, value)));
}

export const searchBox = (label) =>
  h("input", { type: "search", name: "search", placeholder: label, ariaLabel: label, maxLength: 200 });
export const textBox = (label, rest) =>
  h("input", { ariaLabel: label, autocomplete: "off", autocapitalize: "none", required: true, ...rest });
export const field = (label, control) => h("label.field", h("span", label), control);
export const muted = (...content) => h("p.muted", content);
export const empty = (title, ...details) => h("div.empty", h("h2", title), details);
export const table = (kind, headings, body) =>
  h(`table.${kind}`, h("thead", h("tr", headings.map((text) => h("th", text)))), body);
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** A form whose values live in the address, so that every view can be linked to. */
export function filterBar(controls, onchange) {
  const form = h("form.toolbar", { onsubmit: (event) => event.preventDefault() }, controls);
  const values = () => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
  function put(name, value) {
    const control = form.elements.namedItem(name) ?? {};
    control.value = value;
    if (control.value !== value) control.add?.(new Option(value, value, false, true));
  }
  function set(name, value) {
    put(name, value);
    history.replaceState(null, "", `?${new URLSearchParams(values())}`);
    onchange();
  }
  for (const pair of new URLSearchParams(location.search)) put(...pair);
  form.oninput = ({ target }) => set(target.name, target.value);
  form.onkeydown = ({ key, target }) => {
    if (key === "Escape" && target.type === "search" && target.value) set(target.name, "");
  };
  return { form, values, set };
}

/** Shows a modal dialog, which closes once `onsubmit` gives `true`. Its `closed` says whether that is why. */
export function dialog(title, content, submit, onsubmit = () => true) {
  const opener = document.activeElement;
  const buttons = h("div.buttons", button("Cancel", () => element.close()), submit);
  const form = h("form", h("h2", title), content, h("footer", h("div.complaint"), buttons));
  const element = h("dialog", { ariaLabel: title }, form);
  form.onsubmit = guarded(submit, async () => (await onsubmit()) === true && element.close("done"));
  form.closed = new Promise((resolve) => {
    element.onclose = () => {
      element.remove();
      if (document.activeElement === document.body) refocus(opener);
      resolve(element.returnValue === "done");
    };
  });
  document.body.append(element);
  element.showModal();
  return form;
}

export const confirmed = (title, content, label) =>
  dialog(title, content, h("button.primary", { autofocus: true }, label)).closed;

/** A browser that blocks its storage throws on any look at it. The page then remembers until it is closed. */
function storage(name) {
  try {
    window[name].checked = "yes";
    return window[name];
  } catch {
    return {};
  }
}
export const [remembered, inThisTab] = ["localStorage", "sessionStorage"].map(storage);
