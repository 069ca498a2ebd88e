// Draws the groups of SVG elements that the kernel sends, and tells it which one was clicked.

function create(tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

function fill(group, { key, name, pressed, elements }) {
  const button = pressed !== null;
  const attributes = {
    "data-key": key,
    "aria-label": name,
    role: button ? "button" : "img",
    tabindex: button ? 0 : null,
    "aria-pressed": pressed,
  };
  for (const [attribute, value] of Object.entries(attributes)) {
    if (value === null) group.removeAttribute(attribute);
    else group.setAttribute(attribute, value);
  }
  // Children are kept where they can be: a click is lost if its element goes between press and release.
  elements.forEach(({ tag, attributes, text }, position) => {
    const [old, fresh] = [group.children[position], create(tag, attributes, text)];
    if (!old) group.append(fresh);
    else if (!old.isEqualNode(fresh)) old.replaceWith(fresh);
  });
  while (group.children.length > elements.length) group.lastChild.remove();
  return group;
}

// Groups outlive a redraw, so that the focus and a screen reader's place stay where they are.
function draw(svg, { alt = "", box = [0, 0, 8, 1], groups = [] }) {
  svg.setAttribute("aria-label", alt);
  svg.setAttribute("viewBox", box.join(" "));
  const focused = svg.contains(document.activeElement) ? document.activeElement : null;
  const old = new Map([...svg.children].map((group) => [group.dataset.key, group]));
  const wanted = groups.map((group) => fill(old.get(group.key) ?? create("g"), group));
  const kept = new Set(wanted);
  for (const group of old.values()) if (!kept.has(group)) group.remove();
  wanted.forEach((group, position) => {
    if (svg.children[position] !== group) svg.insertBefore(group, svg.children[position] ?? null);
  });
  if (focused && document.activeElement !== focused) {
    (focused.matches("svg [tabindex]") ? focused : svg).focus({ preventScroll: true });
  }
}

function mount({ el, send }) {
  const svg = create("svg", { class: "pgm-graph", role: "group", tabindex: -1 });
  const press = (event) => {
    const button = event.target.closest("g[role=button]");
    if (button) send({ clicked: button.dataset.key });
  };
  svg.addEventListener("click", press);
  svg.addEventListener("keydown", (event) => {
    const modified = event.shiftKey || event.ctrlKey || event.altKey || event.metaKey;
    if (modified || !["Enter", " "].includes(event.key)) return;
    // Otherwise JupyterLab would open the cell's editor, or scroll.
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) press(event);
  });
  el.append(svg);
  return ({ picture = {}, stale = false }) => {
    draw(svg, picture);
    svg.classList.toggle("pgm-stale", stale);
  };
}
