// The start page's view of the marks, as DOM elements.

import { button, element } from "./element.js";

const SIGNS = { right: "✓", untried: "○", partly: "◐", pending: "?", marked: "✎" };
const WORDS = {
  untried: "not tried yet",
  borrowed: "not your own",
  partly: "partly right",
  pending: "answered, but not marked",
  marked: "marked by you",
};

const paragraph = (...children) => element("p", {}, ...children);
const hasFailed = ({ status }) => !["right", "untried", "pending", "marked"].includes(status);
const isDone = ({ status }) => status === "right" || status === "marked";

function details(key, summary, ...children) {
  const node = element("details", {}, element("summary", {}, summary), ...children);
  node.dataset.key = key;
  return node;
}

export function progressView({ overview, last, offer, fetched, busy, error }, { open, fetchCopies }) {
  const link = (label, path, place, properties) => {
    const onclick = (event) => {
      event.preventDefault();
      open(path, place);
    };
    return element("a", { href: "#", onclick, ...properties }, label);
  };
  const failure = error && element("p", { role: "alert" }, `Your marks could not be brought up to date: ${error}`);
  if (!overview) return [failure || paragraph("Reading your marks…")];
  const begun = overview.sets.filter((set) => set.saved);
  const others = overview.sets.filter((set) => !set.saved);
  return [
    headline(overview, busy),
    failure,
    nextStep(overview, link),
    lastRead(overview, last, link),
    begun.length > 0 && table(begun, link),
    others.length > 0 && details("others", `Sets not begun (${others.length})`, table(others, link)),
    ...overview.problems.map((problem) => paragraph(`Not counted: ${problem}.`)),
    ...copies(offer, fetched, link, fetchCopies),
  ].filter(Boolean);
}

function headline({ sets, score, points, changed }, busy) {
  const finished = sets.filter((set) => set.tasks.every(isDone)).length;
  const grading = busy && changed.length > 0 && ` Grading what you have changed (${changed.length})…`;
  return element(
    "p",
    { role: "status" },
    element("strong", {}, `${score} of ${points} points`),
    `, and ${finished} of ${sets.length} sets finished.`,
    grading && element("em", {}, grading),
  );
}

function nextStep({ sets, next }, link) {
  const set = sets.find(({ tasks }) => tasks.some(({ id }) => id === next));
  if (!set) return paragraph("Every task is done. You have finished the course.");
  const task = set.tasks.find(({ id }) => id === next);
  const reading = set.saved || !set.lecture ? [] : ["read ", link(`lecture ${set.number} · ${set.title}`, set.lecture), ", and then "];
  const label = `task ${task.number} of set ${set.number}: ${task.title}`;
  const toTask = link(label, set.path, { cell: task.cell }, { className: "pgm-next" });
  return paragraph(element("strong", {}, "Next: "), reading, toTask);
}

function lastRead({ sets }, last, link) {
  const set = last && sets.find(({ lecture, path }) => last === lecture || last === path);
  if (!set) return null;
  const label = `${last === set.lecture ? "lecture" : "set"} ${set.number} · ${set.title}`;
  return paragraph("You left off in ", link(label, last));
}

function table(sets, link) {
  const written = sets.some(({ tasks }) => tasks.some(({ status }) => status === "pending" || status === "marked"));
  const key = `Tasks: ✓ right, ✗ not right yet, ○ not tried${written ? ", ? to mark, ✎ your own mark" : ""}`;
  const heads = ["Set", key, "Points"];
  const head = element("tr", {}, heads.map((text) => element("th", { scope: "col" }, text)));
  return element("table", {}, head, sets.flatMap((set) => rows(set, link)));
}

function rows(set, link) {
  const signs = set.tasks.map((task) => {
    const title = `Task ${task.number}, ${task.title}: ${WORDS[task.status] ?? task.status}`;
    const className = `pgm-task pgm-${hasFailed(task) ? "failed" : task.status}`;
    return link(SIGNS[task.status] ?? "✗", set.path, { cell: task.cell }, { className, title, ariaLabel: title });
  });
  const cells = [link(`${set.number} · ${set.title}`, set.path), signs, `${set.score} / ${set.points}`];
  const row = element("tr", {}, cells.map((content) => element("td", {}, content)));
  const remarks = [...set.tasks.filter((task) => !isDone(task) && task.status !== "untried").map(({ feedback }) => feedback), ...set.notes];
  if (!remarks.length) return [row];
  const said = details(set.number, "What the grader said", element("pre", {}, remarks.join("\n\n")));
  return [row, element("tr", { className: "pgm-remarks" }, element("td", { colSpan: 3 }, said))];
}

function copies(offer, fetched, link, fetchCopies) {
  const { missing = [], outdated = [] } = offer ?? {};
  const links = fetched?.flatMap((path, position) => [position ? ", " : "", link(path, path)]);
  return [
    missing.length > 0 && paragraph(`Missing from your folder: ${missing.join(", ")}.`),
    outdated.length > 0 && paragraph(`The course has a newer version of what you edited in ${outdated.join(", ")}.`),
    missing.length + outdated.length > 0 && paragraph(button("Get fresh copies", fetchCopies), " Yours are kept."),
    links?.length > 0 && paragraph("Fresh copies: ", links),
  ];
}
