/** A DOM element. Strings among the children stay text, and empty children are left out. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export function button(label, onclick) {
  return element("button", { className: "pgm-button", onclick }, label);
}
