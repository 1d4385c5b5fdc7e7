// A step's picture: its controls, its panels and its caption.

const SMALLEST_TYPE = 11; // pixels, to which a table or a listing may shrink to fit

// `content` is our own HTML, or the lesson's Markdown as Python wrote it.
function filled(tag, className, parent, content) {
  return Object.assign(element(tag, className, parent), { innerHTML: content });
}

function worded(tag, className, parent, text) {
  return Object.assign(element(tag, className, parent), { textContent: text });
}

function pushButton(className, parent, text, onclick) {
  return Object.assign(worded("button", className, parent, text), { type: "button", onclick });
}

// A chart's labels and trees are sized for a phone's type, and grow with the type of a larger screen.
function enlarged(box) {
  const { data, layout } = box.wanted;
  const scale = Math.max(1, Math.min(parseFloat(getComputedStyle(box).fontSize) / 13.5, box.clientWidth / 330));
  const grown = ({ font, xshift = 0, yshift = 0, ...note }) => ({ ...note, font: { ...font, size: font?.size * scale }, xshift: xshift * scale, yshift: yshift * scale });
  return { data, layout: { ...layout, annotations: layout.annotations?.map(grown) ?? [] } };
}

class LessonFigure {
  // One that is `waiting` lays itself out, and draws its charts only when told to.
  constructor(parent, view, waiting = false) {
    const root = element("figure", "bl-figure", parent);
    Object.assign(this, { view, root, waiting, boxes: [] });
    this.controls = element("div", "bl-controls", root);
    this.panels = element("div", "bl-rows", root);
    const foot = element("figcaption", "", root);
    this.caption = Object.assign(element("p", "", foot), { ariaLive: "polite" });
    this.tools = element("span", "bl-figure-tools", foot);
  }

  show(step, frame) {
    if (step !== this.step || step.controls !== this.shownControls) this.buildControls(step);
    Object.assign(this, { step, frame, shownControls: step.controls });
    for (const update of this.updates) update();
    this.caption.innerHTML = frame.caption;
    const outline = JSON.stringify([step.picture, frame.rows.map((row) => row.map((panel) => panel.kind))]);
    if (outline !== this.outline) this.buildPanels(frame.rows, outline);
    frame.rows.forEach((row, i) => this.panels.children[i].style.setProperty("--tall", Math.max(0, ...row.map((panel) => panel.height ?? 0))));
    frame.rows.flat().forEach((panel, i) => this.fillPanel(this.boxes[i], panel, frame.parts));
    this.fit();
    return this.waiting || this.drawCharts();
  }

  buildControls(step) {
    this.controls.replaceChildren();
    const move = (control, index) => this.view.move(step, { [control.name]: settingText(control, index) });
    this.updates = step.controls
      .filter((control) => settingCount(control) > 1)
      .map((control) => (control.kind.endsWith("_of") ? this.switches(step, control, move) : this.slider(step, control, move)));
    if (this.updates.length) {
      const reset = pushButton("bl-reset", this.controls, "↺", () => this.view.move(step, null));
      reset.title = reset.ariaLabel = this.view.player.say("reset");
      this.updates.push(() => (reset.disabled = !Object.keys(step.moves).length));
    }
    this.tools.replaceChildren();
    this.view.addTools(this.tools, step);
  }

  slider(step, control, move) {
    const label = element("label", "bl-slider", this.controls);
    worded("span", "", label, control.label);
    const input = Object.assign(element("input", "", label), { type: "range", name: control.name, min: 0, max: control.keys.length - 1 });
    const value = element("b", "", label);
    value.style.minWidth = `${Math.max(...control.titles.map((title) => title.length))}ch`;
    input.oninput = () => move(control, +input.value);
    return () => {
      input.value = step.setting(control);
      input.ariaValueText = value.textContent = control.titles[input.value];
    };
  }

  switches(step, control, move) {
    const group = Object.assign(element("div", "bl-switches", this.controls), { role: "group", ariaLabel: control.label });
    worded("span", "", group, control.label);
    const several = control.kind === "any_of";
    const buttons = control.titles.map((title, i) => pushButton("", group, title, () => move(control, several ? step.setting(control) ^ (1 << i) : i)));
    return () => buttons.forEach((button, i) => (button.ariaPressed = several ? !!((step.setting(control) >> i) & 1) : step.setting(control) === i));
  }

  buildPanels(rows, outline) {
    this.clear();
    this.outline = outline;
    this.boxes = rows.flatMap((panels) => {
      const row = element("div", "bl-row", this.panels);
      row.classList.toggle("bl-stretches", panels.some((panel) => panel.height));
      return panels.map((panel) => {
        const cell = element("div", "bl-cell", row);
        cell.dataset.kind = panel.kind;
        const head = element("header", "", cell);
        return Object.assign(element("div", "bl-box", cell), { head });
      });
    });
  }

  fillPanel(box, panel, parts) {
    box.head.innerHTML = (panel.title ? `<b>${panel.title}</b>` : "") + (panel.key ? `<span class="bl-legend">${panel.key}</span>` : "");
    box.parentElement.style.cssText = `--wide: ${panel.width}; --tall: ${panel.height ?? 0}`;
    if (panel.kind === "chart") box.wanted = { data: panel.data.map((index) => parts[index]), layout: parts[panel.layout] };
    else if (box.markup !== parts[panel.markup]) box.innerHTML = box.markup = parts[panel.markup];
  }

  // Tables and listings keep all their lines, so their type shrinks until they fit.
  fit() {
    const texts = this.boxes.filter((box) => box.parentElement.matches("[data-kind=table], [data-kind=listing], [data-kind=message]"));
    const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
    this.panels.style.removeProperty("--type");
    let size = texts.length && parseFloat(getComputedStyle(texts[0]).fontSize);
    while (size > SMALLEST_TYPE && [this.panels, ...texts].some(overflows)) this.panels.style.setProperty("--type", `${(size -= 0.5)}px`);
    for (const box of texts) box.tabIndex = overflows(box) ? 0 : -1;
  }

  drawCharts() {
    this.waiting = false;
    const { step } = this;
    const clicked = (action) => this.view.move(step, Object.fromEntries(Object.entries(action).map(([name, value]) => [name, String(value)])));
    const movable = ({ data }) => data.some((mark) => step.controls.some((control) => control.name === mark.meta?.opens));
    return Promise.all(this.boxes.filter((box) => box.wanted).map((box) => drawChart(box, () => enlarged(box), movable(box.wanted) ? clicked : undefined)));
  }

  clear() {
    for (const box of this.boxes) if (box.plot) Plotly.purge(box.plot);
    this.panels.replaceChildren();
  }
}
