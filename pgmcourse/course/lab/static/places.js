// Where the learner is in each notebook. It is stored with JupyterLab's record of the open tabs.

import { whenShown } from "./tabs.js";

const FORMAT = 1;
const LAST = "pgmcourse:last";
const REST_MILLISECONDS = 300;
const SETTLING_MILLISECONDS = 1000;
const SETTLING_FRAMES = 60; // on a busy machine, a second can pass with nothing drawn
const EDGE_PIXELS = 20;
const OWN_MOVES = ["wheel", "touchstart", "pointerdown", "keydown"];
const held = new WeakMap();

/**
 * Keep a cell where it is on the screen while `work` changes the outputs above it, or at the top if asked.
 * It lets go as soon as the learner moves, or once the work is done and the page has stopped changing.
 */
export async function holdInView(notebook, cell, work, { atTop = false } = {}) {
  held.get(notebook)?.abort();
  const holding = new AbortController();
  const { signal } = holding;
  held.set(notebook, holding);
  const view = notebook.outerNode;
  const offset = () => cell.node.getBoundingClientRect().top - view.getBoundingClientRect().top;
  const wanted = atTop || !cell.node.offsetParent ? 0 : Math.min(offset(), view.clientHeight / 2);
  const isSettled = stillness(() => `${view.scrollTop} ${view.scrollHeight}`);
  let chosen; // the active cell when the work was done
  const correct = async () => {
    if (cell.isDisposed || (chosen && (notebook.activeCell !== chosen || isSettled()))) holding.abort();
    if (signal.aborted) return;
    if (notebook.isVisible && !cell.node.offsetParent) await notebook.scrollToCell(cell, "start").catch(() => {});
    else if (notebook.isVisible && Math.abs(offset() - wanted) > 1) view.scrollTop += offset() - wanted;
    requestAnimationFrame(correct);
  };
  requestAnimationFrame(() => {
    for (const move of OWN_MOVES) window.addEventListener(move, () => holding.abort(), { capture: true, signal });
    correct();
  });
  try {
    await work();
  } finally {
    chosen = notebook.activeCell;
  }
}

/** A function to call in each frame, which says whether `measure` has stopped changing. */
function stillness(measure) {
  let last, since, frames;
  return () => {
    const now = measure();
    if (now !== last) [last, since, frames] = [now, performance.now(), 0];
    return ++frames > SETTLING_FRAMES && performance.now() - since > SETTLING_MILLISECONDS;
  };
}

export class Places {
  /** The notebooks that are being opened at a place of the opener's choosing. */
  directed = new Set();

  constructor(app, state) {
    Object.assign(this, { app, state });
    app.commands.commandExecuted.connect((_, { id, args, result }) => {
      if (id === "rendermime:handle-local-link" && args.id) this.direct(args.path, result);
    });
  }

  /** The path of the lecture or set that was in front last. */
  async last() {
    return (await this.fetch(LAST))?.path;
  }

  /** Open a notebook: at the top, at the cell with the given id, or else where it was left. */
  async open(path, { top = false, cell } = {}) {
    const opening = this.app.commands.execute("docmanager:open", { path });
    if (!top && !cell) return opening;
    this.direct(path, opening);
    const panel = await opening;
    await panel.revealed;
    this.show(panel.content, top ? panel.content.widgets[0].model.id : cell);
  }

  remember(panel) {
    const { path } = panel.context;
    const restoring = this.restore(panel);
    let resting;
    const save = async () => {
      await restoring;
      if (panel.isDisposed || !panel.isVisible) return;
      const cell = cellInView(panel.content);
      if (cell) this.state.save(`pgmcourse:place:${path}`, { format: FORMAT, cell: cell.model.id });
      this.state.save(LAST, { format: FORMAT, path });
    };
    const saveSoon = () => {
      clearTimeout(resting);
      resting = setTimeout(save, REST_MILLISECONDS);
    };
    panel.content.outerNode.addEventListener("scroll", saveSoon, { passive: true });
    panel.node.addEventListener("focusin", saveSoon);
  }

  async restore(panel) {
    const { path } = panel.context;
    const place = await this.fetch(`pgmcourse:place:${path}`);
    await panel.revealed;
    await new Promise((resolve) => whenShown(panel, resolve));
    if (!this.directed.delete(path) && place) await this.show(panel.content, place.cell);
  }

  direct(path, opening) {
    this.directed.add(path);
    Promise.resolve(opening).then(() => {
      const panel = [...this.app.shell.widgets("main")].find((tab) => tab.context?.path === path);
      panel?.revealed.then(() => setTimeout(() => this.directed.delete(path), SETTLING_MILLISECONDS));
    });
  }

  async show(notebook, id) {
    const position = notebook.widgets.findIndex((cell) => cell.model.id === id);
    if (position < 0) return;
    notebook.activeCellIndex = position;
    const cell = notebook.widgets[position];
    await holdInView(notebook, cell, () => notebook.scrollToCell(cell, "start").catch(() => {}), { atTop: true });
    notebook.mode = "command"; // or the next key would be typed into the code
  }

  async fetch(key) {
    const stored = await this.state.fetch(key);
    return stored?.format === FORMAT ? stored : undefined;
  }
}

/** The selected cell if it is on the screen, and otherwise the first that is. */
function cellInView({ outerNode, activeCell, widgets }) {
  const { top, bottom } = outerNode.getBoundingClientRect();
  return [activeCell, ...widgets].find((cell) => {
    const box = cell?.node.getBoundingClientRect();
    return box?.bottom > top + EDGE_PIXELS && box.top < bottom - EDGE_PIXELS;
  });
}
