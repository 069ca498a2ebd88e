// A widget is shown live if its kernel still has it, and otherwise as its picture, with a way to wake it.
// Only the display changes, so the notebook's file is never altered by being opened.

import { button, element } from "./element.js";
import { NotebookActions, Panel, Signal, Widget } from "./jupyter.js";
import { holdInView } from "./places.js";

const VIEW = "application/vnd.jupyter.widget-view+json";
const PICTURE = "image/png";
const WIDGET_TARGET = "jupyter.widget";
export const KERNEL_GONE = ["restarting", "autorestarting", "dead"];

/** The ids of the widgets that a notebook's present kernel has made. */
class LiveWidgets {
  ids = new Set();
  changed = new Signal(this);

  constructor(panel) {
    const session = panel.sessionContext;
    session.iopubMessage.connect((_, { header, content }) => {
      if (header.msg_type === "comm_open") this.ids.add(content.comm_id);
    }, panel);
    session.statusChanged.connect((_, status) => KERNEL_GONE.includes(status) && this.forget(), panel);
    session.kernelChanged.connect(() => this.ask(session.session?.kernel), panel);
    this.ask(session.session?.kernel);
  }

  forget() {
    this.ids = new Set();
    this.changed.emit();
  }

  /** After a reload of the page, the kernel may have widgets that this page never saw made. */
  async ask(kernel) {
    this.forget();
    const { ids } = this;
    const reply = await kernel?.requestCommInfo({ target_name: WIDGET_TARGET }).catch(() => null);
    for (const id of Object.keys(reply?.content.comms ?? {})) ids.add(id);
    this.changed.emit();
  }
}

/** Renders an output that has a widget, a picture, or both. */
class WidgetOrPicture extends Panel {
  constructor(mimeType, createRenderer, live, panel) {
    super();
    Object.assign(this, { mimeType, createRenderer, live, panel });
    live.changed.connect(() => this.output && this.isLive !== this.wasLive && this.renderModel(this.output), this);
  }

  get isLive() {
    return this.live.ids.has(this.output.data[VIEW]?.model_id);
  }

  /** The course stores a widget as its cell's result, with alt text, whereas a plain figure is displayed. */
  get isWidget() {
    const { data, metadata, type } = this.output;
    return VIEW in data || (type === "execute_result" && Boolean(metadata[PICTURE]?.alt));
  }

  async renderModel(output) {
    this.output = output;
    this.wasLive = this.isLive;
    for (const child of [...this.widgets]) child.dispose();
    if (this.isLive) return this.render(VIEW);
    if (this.isWidget && !this.isProgressBar) this.addWidget(new Widget({ node: this.note() }));
    if (PICTURE in output.data) return this.render(PICTURE);
  }

  /** tqdm's bars are widgets too, and mean nothing once they are done. */
  get isProgressBar() {
    return /\[\d\d:\d\d.*(\/s|s\/\w+).*\]$/.test(this.output.data["text/plain"] ?? "");
  }

  render(mimeType) {
    const renderer = this.createRenderer(mimeType);
    this.addWidget(renderer);
    // A widget's renderer blanks the id when it is disposed, so it gets a copy.
    const { data, metadata, trusted } = this.output;
    const copy = VIEW in data ? { ...data, [VIEW]: { ...data[VIEW] } } : data;
    return renderer.renderModel({ data: copy, metadata, trusted, setData: (changes) => this.output.setData(changes) });
  }

  note() {
    const what = PICTURE in this.output.data ? "This is a still picture of a widget." : "This widget is not running.";
    const wake = button("Run all cells to bring it to life", () => this.wake(wake));
    return element("div", { className: "pgm-still-note" }, what, wake);
  }

  async wake(pressed) {
    const { content: notebook, sessionContext: session } = this.panel;
    const cell = notebook.widgets.find((each) => each.node.contains(this.node));
    Object.assign(pressed, { disabled: true, textContent: "Starting…" });
    await session.ready;
    const code = notebook.widgets.filter((each) => each.model.type === "code");
    await holdInView(notebook, cell, () => NotebookActions.runCells(notebook, code, session));
  }
}

export function showPicturesOfDeadWidgets(panel) {
  const live = new LiveWidgets(panel);
  const { rendermime } = panel.content; // each notebook has its own
  const createRenderer = rendermime.createRenderer.bind(rendermime);
  rendermime.createRenderer = (mimeType) =>
    [VIEW, PICTURE].includes(mimeType)
      ? new WidgetOrPicture(mimeType, createRenderer, live, panel)
      : createRenderer(mimeType);
}
