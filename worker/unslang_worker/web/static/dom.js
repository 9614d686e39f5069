// Builds elements. Strings only ever become text nodes, so a post can't become markup.

export const $ = (selector, within = document) => within.querySelector(selector);
export const copyOf = (templateId) => document.importNode($(`#${templateId}`).content, true);

/** `h("p.note", {title: "…"}, "text", child)`. Properties are optional; children may be nested or false. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, children);
}

/** Replaces the children. The focus stays on the element with the same id, or else at the same place. */
export function fill(element, ...children) {
  const focused = document.activeElement;
  const place = [...element.children].findIndex((child) => child.contains(focused));
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  if (place >= 0) refocus(focused, element.children[place]);
  return element;
}

function refocus(was, nearby) {
  const same = was.isConnected ? was : document.getElementById(was.id);
  const target = same ?? Object.assign(nearby ?? $("main"), { tabIndex: -1 });
  target.focus({ preventScroll: true });
}

/** Takes no second press while `action` is under way, and none at all once that has given `true`. */
const guarded = (element, action) => async () => {
  if (element.ariaDisabled) return;
  element.ariaDisabled = "true";
  if ((await action()) !== true) element.ariaDisabled = null;
};

// A double click's second half, or a held Enter, would press whatever has just taken the first one's place.
function swallowRepeat(event) {
  const { detail, repeat, key, target } = event;
  const isHeldEnter = repeat && key === "Enter" && !target.matches("textarea");
  if (!isHeldEnter && !(detail > 1 && target.closest("button"))) return;
  event.preventDefault();
  event.stopPropagation();
}
for (const type of ["mousedown", "click", "keydown"]) addEventListener(type, swallowRepeat, true);
addEventListener("submit", (event) => event.preventDefault(), true);

export function button(label, action, properties) {
  const element = h("button", { type: "button", ...properties }, label);
  element.onclick = guarded(element, action);
  return element;
}

export const isReady = (form) => form.isConnected && form.checkValidity();
export const valuesOf = (form) => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));

/** A menu gains any value that it lacks. */
export function setValues(form, values) {
  for (const control of form.elements) {
    const value = values[control.name];
    if (!control.name || value == null) continue;
    control.value = value;
    if (control.value !== value) control.add?.(new Option(value, value, false, true));
  }
}

/** Shows a form in a modal dialog, until `onsubmit` gives `true`. Its `closed` says whether that ended it. */
export function dialog(title, content, label, onsubmit = () => true) {
  const opener = document.activeElement;
  const submit = h("button.primary", { name: "save", autofocus: true }, label);
  const footer = h("footer", h("div.complaint"), button("Cancel", () => element.close()), submit);
  const form = h("form", { autocomplete: "off" }, h("h2", title), content, footer);
  const element = h("dialog", { ariaLabel: title }, form);
  form.onsubmit = guarded(submit, async () => (await onsubmit()) === true && element.close("done"));
  document.body.append(element);
  element.showModal();
  form.closed = new Promise((resolve) => {
    // The `close` event comes a frame late, and until then keys would go to a box of the closed dialog.
    new MutationObserver(() => {
      element.remove();
      if (document.activeElement === document.body) refocus(opener);
      resolve(element.returnValue === "done");
    }).observe(element, { attributeFilter: ["open"] });
  });
  return form;
}

/** A browser that blocks its storage throws on any look at it. The page then remembers until it is closed. */
export function storage(name) {
  try {
    window[name].checked = "yes";
    return window[name];
  } catch {
    return {};
  }
}
