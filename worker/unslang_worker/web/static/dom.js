// Builds elements. Strings only ever become text nodes, so a post can't become markup.

/** `h("p.note", {title: "…"}, "text", child)`. Children may be nested, null or false. */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  if (classes.length) element.classList.add(...classes);
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export function button(label, onclick, { key, kind, title = "" } = {}) {
  const selector = kind ? `button.${kind}` : "button";
  return h(selector, { type: "button", onclick, title }, key && h("kbd", { ariaHidden: "true" }, key), label);
}

/** `choices` maps each value to its label. Numbers need a Map: an object would move them to the front. */
export function select(name, label, choices) {
  const pairs = choices instanceof Map ? [...choices] : Object.entries(choices);
  const options = pairs.map(([value, text]) => h("option", { value }, text));
  return h("select", { name, ariaLabel: label }, options);
}

export function searchBox(name, label) {
  return h("input", { type: "search", name, placeholder: label, ariaLabel: label, maxLength: 200 });
}

export function textBox(name, label, value = "") {
  return h("input", { name, value, ariaLabel: label, autocomplete: "off", autocapitalize: "none" });
}

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

export const empty = (title, ...details) => h("div.empty", {}, h("h2", {}, title), details);

export const table = (kind, headings, body) =>
  h(
    `table.${kind}`,
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((text) => h("th", {}, text)),
      ),
    ),
    body,
  );

/** A form whose values live in the address, so that every view can be linked to. */
export function filterBar(controls, onchange) {
  const form = h("form.toolbar", { onsubmit: (event) => event.preventDefault() }, controls);
  for (const [name, value] of new URLSearchParams(location.search)) {
    const control = form.elements.namedItem(name);
    if (!control) continue;
    if (control.options && ![...control.options].some((option) => option.value === value)) {
      control.add(new Option(value, value));
    }
    control.value = value;
  }
  const values = () => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
  const changed = debounce(() => {
    history.replaceState(null, "", `${location.pathname}?${new URLSearchParams(values())}`);
    onchange();
  }, 120);
  form.oninput = changed;
  // Letters are commands on some pages, so a control lets go of the keyboard once it has been used.
  let byMouse = false;
  form.addEventListener("pointerdown", () => (byMouse = true));
  form.addEventListener("change", ({ target }) => byMouse && target.blur());
  form.addEventListener("keydown", ({ key, target }) => {
    byMouse = false;
    if (key === "Escape" || (key === "Enter" && target.type === "search")) target.blur();
  });
  return { form, values };
}

/** Shows a modal dialog, which removes itself when it closes. */
export function dialog(title, content, onsubmit, submit) {
  const form = h("form", {}, h("h2", {}, title), content);
  const element = h("dialog", { ariaLabel: title, onclose: () => element.remove() }, form);
  form.append(
    h(
      "div.buttons",
      {},
      button("Cancel", () => element.close()),
      submit,
    ),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (await onsubmit()) element.close();
  };
  document.body.append(element);
  element.showModal();
  return form;
}

export function debounce(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

/** Each call of the result starts a turn, and gives a test of whether that turn is still the last. */
export function turns() {
  let last = 0;
  return () => {
    const mine = ++last;
    return () => mine === last;
  };
}
