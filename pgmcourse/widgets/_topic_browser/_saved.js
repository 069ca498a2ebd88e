// Follows _browser.js in a saved page, and does the kernel's part: it keeps the state and makes each page.
const data = JSON.parse(document.getElementById("data").textContent);
const state = data.opening;
const [findBox, previous, next] = ["find", "previous", "next"].map((id) => document.getElementById(id));
const FOUND = "outline: 2px solid #222; outline-offset: 1px";

// `append` makes a string a text node, so nothing of the user's is read as markup.
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const piecesOf = ({ pieces }) => pieces.map((piece) => (Array.isArray(piece) ? piece : [piece, null]));
const textOf = (doc) => (doc.text ??= piecesOf(doc.colourings[0]).map(([text]) => text).join(""));

function pattern(find) {
  const words = find.trim().split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return words[0] ? new RegExp(words.join("\\s+").replace(/['’]/g, "['’]"), "giu") : null;
}

function list(control, rows, chosen) {
  const options = rows.map(([number, amount, text]) =>
    element(
      "div",
      { role: "option", "data-value": number, "aria-selected": number === chosen, title: text },
      element("span", {}, number),
      element("span", {}, amount),
      element("span", { class: "pgm-line" }, text),
    ),
  );
  return element("div", { role: "listbox", tabindex: 0, "aria-label": control, "data-control": control }, ...options);
}

// Each piece as [text, topic, found]. A word that has a topic is marked whole, and other text is cut.
function withMatches(pieces, text, wanted) {
  const found = new Uint8Array(text.length);
  for (const match of wanted ? text.matchAll(wanted) : []) found.fill(1, match.index, match.index + match[0].length);
  let end = 0;
  return pieces.flatMap(([part, topic]) => {
    const marks = found.subarray(end, (end += part.length));
    if (topic !== null) return [[part, topic, marks.includes(1)]];
    const starts = [...marks.keys()].filter((k) => marks[k] !== marks[k - 1]);
    return starts.map((start, k) => [part.slice(start, starts[k + 1]), null, marks[start]]);
  });
}

function documentView(doc, wanted) {
  const colouring = doc.colourings.at(state.topic === 0 ? 0 : -1);
  const pieces = withMatches(piecesOf(colouring), textOf(doc), wanted);
  const found = pieces.find(([, topic, isFound]) => isFound && topic !== null)?.[1];
  const priority = ([k]) => (k === state.topic ? 0 : k === found ? 1 : 2);
  const legend = [...colouring.legend].sort((a, b) => priority(a) - priority(b)).slice(0, data.styles.length - 1);
  const marked = ([text, topic, isFound]) => {
    if (topic === null) return isFound ? element("span", { style: FOUND }, text) : text;
    const style = data.styles.at(legend.findIndex(([k]) => k === topic)) + (isFound ? `; ${FOUND}` : "");
    return element("mark", { style, title: `topic ${topic}` }, text);
  };
  const key = legend.map(([k, amount, words]) =>
    element("div", { class: "pgm-line" }, marked([`topic ${k}`, k]), ` ${amount} · ${words}`),
  );
  if (colouring.legend.length > legend.length) {
    key.push(element("div", {}, element("span", { style: data.styles.at(-1) }, data.others)));
  }
  return [
    element("b", { class: "pgm-line pgm-title" }, doc.name),
    ...key,
    element("div", { class: "pgm-text", dir: "auto", tabindex: 0 }, ...pieces.map(marked)),
    element("i", {}, doc.note),
  ];
}

function documentsView(order, wanted) {
  if (!order.length) return [element("b", {}, "No document has that in its name or its text")];
  const first = Math.floor((state.rank - 1) / data.listed) * data.listed;
  const rows = order.slice(first, first + data.listed).map((doc, k) => {
    const opening = [...textOf(doc).trim().replace(/\s+/g, " ")].slice(0, 120).join("");
    return [first + k + 1, doc.amounts[state.topic], `${doc.name} · ${opening}`];
  });
  const place = `${state.rank.toLocaleString("en")} of ${order.length.toLocaleString("en")}`;
  return [
    element("b", {}, `Documents most typical of topic ${state.topic} (${place})`),
    list("rank", rows, state.rank),
    ...documentView(order[state.rank - 1], wanted),
  ];
}

function set(changes) {
  Object.assign(state, changes);
  const wanted = pattern(state.find);
  const order = data.orders[state.topic]
    .map((d) => data.documents[d])
    .filter((doc) => !wanted || `${doc.name} ${textOf(doc)}`.search(wanted) >= 0);
  state.rank = clamp(state.rank, 1, order.length);
  [previous.disabled, next.disabled] = [state.rank <= 1, state.rank >= order.length];
  const topics = element("section", {}, element("b", {}, data.topicsHeading), list("topic", data.topics, state.topic));
  show({ html: topics.outerHTML + element("section", {}, ...documentsView(order, wanted)).outerHTML });
}

function send({ control, value, step }) {
  if (control === "rank") return set({ rank: value ?? state.rank + step });
  const numbers = data.topics.map(([k]) => k);
  set({ topic: value ?? numbers[clamp(numbers.indexOf(state.topic) + step, 0, numbers.length - 1)], rank: 1 });
}

const show = mount({ el: document.querySelector("main"), send, signal: new AbortController().signal });
findBox.value = state.find;
findBox.oninput = () => set({ find: findBox.value, rank: 1 });
previous.onclick = () => send({ control: "rank", step: -1 });
next.onclick = () => send({ control: "rank", step: 1 });
set({});
