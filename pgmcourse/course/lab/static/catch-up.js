// A cell may need any cell above it. So when one is run, those that this kernel has not seen run first.

import { Notification, NotebookActions } from "./jupyter.js";
import { holdInView } from "./places.js";
import { KERNEL_GONE } from "./stills.js";

const NOTICE_MILLISECONDS = 6000;
const WARNING_MILLISECONDS = 20000;

const hasTag = ({ model }, tag) => model.getMetadata("tags")?.includes(tag);
const isOnlyComments = ({ model }) => !/^[ \t]*[^#\s]/m.test(model.sharedModel.getSource());
const isHeading = ({ model }) => model.type === "markdown" && model.sharedModel.getSource().startsWith("#");

export class CatchUp {
  /** Ids of cells. One that is added while the kernel lives is a draft, and waits for its author. */
  waiting = new Set();
  failed = new Set();

  constructor(panel) {
    this.notebook = panel.content;
    this.session = panel.sessionContext;
    panel.context.ready.then(() => this.meetKernel());
    this.session.kernelChanged.connect(() => this.meetKernel(), panel);
    this.session.statusChanged.connect((_, status) => KERNEL_GONE.includes(status) && this.startOver(), panel);
    NotebookActions.executionScheduled.connect((_, { notebook, cell }) => {
      if (notebook === this.notebook && this.session.session?.kernel) this.beforeRun(cell);
    }, panel);
    NotebookActions.executed.connect((_, { notebook, cell, error }) => {
      if (notebook === this.notebook) this.afterRun(cell, error);
    }, panel);
  }

  get codeCells() {
    return this.notebook.widgets.filter((cell) => cell.model.type === "code");
  }

  /** A cell with the tag `self-contained` needs none above it, nor do those after it until the next heading. */
  above(cell, ids) {
    const cells = this.notebook.widgets.slice(0, this.notebook.widgets.indexOf(cell) + 1);
    const fresh = cells.findLastIndex((each) => hasTag(each, "self-contained"));
    const start = fresh > cells.findLastIndex(isHeading) ? fresh : 0;
    return cells.slice(start, -1).filter((each) => ids.has(each.model.id));
  }

  startOver() {
    this.waiting = new Set(this.codeCells.map((cell) => cell.model.id));
    this.failed = new Set();
  }

  /** After a reload of the page, only the kernel knows what it has run. */
  async meetKernel() {
    this.startOver();
    const { waiting } = this;
    const thisSession = { hist_access_type: "range", session: 0, start: 1, raw: true, output: false };
    const reply = await this.session.session?.kernel?.requestHistory(thisSession).catch(() => null);
    const sources = new Set((reply?.content.history ?? []).map(([, , source]) => source.trim()));
    for (const { model } of this.codeCells) {
      if (sources.has(model.sharedModel.getSource().trim())) waiting.delete(model.id);
    }
  }

  /** JupyterLab sends `cell` when this returns, so what is sent here comes before it in the kernel's queue. */
  beforeRun(cell) {
    const unseen = this.above(cell, this.waiting);
    for (const each of [...unseen, cell]) this.waiting.delete(each.model.id);
    const earlier = unseen.filter((each) => !isOnlyComments(each));
    if (!earlier.length) return;
    const count = earlier.length === 1 ? "the cell" : `${earlier.length} cells`;
    Notification.info(`Running ${count} above first, which this one may need.`, { autoClose: NOTICE_MILLISECONDS });
    holdInView(this.notebook, cell, () => NotebookActions.runCells(this.notebook, earlier, this.session));
  }

  afterRun(cell, error) {
    const { id } = cell.model;
    if (this.failed.delete(id) && this.notice) Notification.dismiss(this.notice);
    if (!error) return;
    const wasCutShort = !error.errorName || error.errorName === "KeyboardInterrupt";
    if (wasCutShort) this.waiting.add(id);
    else if (!hasTag(cell, "raises-exception")) this.failed.add(id);
    if (wasCutShort || error.errorName === "NameError") this.pointAtFailure(cell);
  }

  pointAtFailure(cell) {
    const culprit = this.above(cell, this.failed).at(-1);
    const isShown = Notification.manager.has(this.notice) && Date.now() < this.noticeEnds;
    if (!culprit || isShown) return;
    this.noticeEnds = Date.now() + WARNING_MILLISECONDS;
    const callback = () => {
      Notification.dismiss(this.notice);
      this.notebook.activeCellIndex = this.notebook.widgets.indexOf(culprit);
      this.notebook.scrollToCell(culprit, "center");
    };
    this.notice = Notification.warning("A cell further up ended in an error, and the cells below may need it.", {
      actions: [{ label: "Show that cell", callback }],
      autoClose: WARNING_MILLISECONDS,
    });
  }
}
