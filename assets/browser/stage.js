// The stage: its controls, and the position in the run. It knows nothing of where scenes come from.
//
// A position is { index, selection, mode }. The mode is null, "hidden", "revealed", or an attempt at a question:
// [its number, the typed answer, given up, the node and the row that it is about].
// A source has `parts`, `scene(position)` and `select(position, action)`. A live one also has
// `request(position, likely)`, `save(format)` and `present(on)`.

const KEYS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const PLAY_MILLISECONDS = 2200;
const HURRY_MILLISECONDS = 300; // steps that follow one another more quickly than this do not move
const ICONS = {
  previous_round: "M2 2h2v12H2zM14 2v12L5 8z",
  back: "M10.5 1.5 4 8l6.5 6.5 1.7-1.7L7.4 8l4.8-4.8z",
  play: "M4 2v12l10-6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  forward: "M5.5 1.5 12 8l-6.5 6.5-1.7-1.7L8.6 8 3.8 3.2z",
  next_round: "M12 2h2v12h-2zM2 2v12l9-6z",
  enlarge: "M2 2h5v1.5H3.5V7H2zM14 14H9v-1.5h3.5V9H14z",
};

function stageMarkup(text, live) {
  const icon = (name) =>
    `<button data-do="${name}" title="${text["control." + name]}" aria-label="${text["control." + name]}">` +
    `<svg viewBox="0 0 16 16"><path d="${ICONS[name]}"/></svg></button>`;
  const toggle = (name) =>
    `<button data-do="${name}" aria-pressed="false" title="${text[`control.${name}_help`]}">${text["control." + name]}</button>`;
  const lines = `<span class="bl-lines" hidden><span></span>${["▲", "▼"]
    .map((sign) => `<button aria-label="${text["control.more_lines"]} ${sign}">${sign}</button>`).join("")}</span>`;
  const close = `<button class="bl-close" data-do="close" hidden>× ${text["control.close"]}</button>`;
  const formula = '<div class="bl-question"></div><div class="bl-working"></div>'; // apart, so that typing outlasts new working
  const panel = (name, tools = lines, kinds = ["chart", "markup"]) =>
    `<section class="bl-panel bl-${name}" ${name === "formula" ? "" : "hidden"}><header><span class="bl-title"></span><span class="bl-key"></span>${tools}${icon("enlarge")}</header>` +
    `${kinds.map((kind) => `<div class="bl-body" data-kind="${kind}">${kind === "formula" ? formula : ""}</div>`).join("")}</section>`;
  const formats = ["svg", "png", "pdf", "dot"].map((format) => `<button data-save="${format}">${format.toUpperCase()}</button>`);
  const save = `<details class="bl-save"><summary>${text["control.save"]}</summary><div>${formats.join("")}</div></details>`;
  return `
    <div class="bl-bar">
      <span class="bl-moves">${["previous_round", "back", "play", "forward", "next_round"].map(icon).join("")}</span>
      <label class="bl-rounds"><span class="bl-round"></span><input type="range" min="0" aria-label="${text["control.round"]}"></label>
      <nav class="bl-stages"></nav>
      <span class="bl-tools">${(live ? ["ask", "hide", "present"] : []).map(toggle).join("")}
        <button data-do="tour" title="${text["control.tour"]}" aria-label="${text["control.tour"]}">?</button></span>
    </div>
    <div class="bl-model">
      <p class="bl-task"></p>
      <nav class="bl-sum" aria-label="${text["strip.name"]}"><span class="bl-start"></span><div><div class="bl-track"></div></div></nav>
    </div>
    <div class="bl-telling"><div><p class="bl-why"></p> <p class="bl-sentence" aria-live="polite"></p></div></div>
    <div class="bl-panels">
      ${panel("main", lines + (live ? save : ""), ["chart", "markup", "tree"])}${["before", "correction", "fit"].map((name) => panel(name)).join("")}
      ${panel("formula", close, ["formula"])}${["upper", "lower", "loss"].map((name) => panel(name)).join("")}
    </div>`;
}

class Stage {
  constructor(parent, source) {
    Object.assign(this, { source, root: element("div", "bl bl-stage", parent), pressed: {}, tour: new Tour(this) });
    explainSymbols(this.root, () => this.symbols);
    onOpen(this.root, (action) => this.open(action));
    this.root.addEventListener("click", (event) => {
      const { do: name, save } = event.target.closest("button")?.dataset ?? {};
      if (name) this.command(name, event.target.closest(".bl-panel"));
      if (save) source.save(save);
      this.root.querySelector(".bl-save[open]")?.toggleAttribute("open", !!event.target.closest("summary"));
    });
    this.root.oninput = ({ target }) => {
      if (target.type === "range") this.toRound(+target.value);
      if (target.tagName === "SELECT") this.open(JSON.parse(target.value));
    };
    this.root.onsubmit = (event) => {
      event.preventDefault();
      const [number, , , ...about] = this.position.mode;
      this.open({ mode: [number, event.submitter?.value || event.target.answer.value, false, ...about] });
    };
    this.listening = new AbortController();
    const everywhere = { capture: true, signal: this.listening.signal };
    addEventListener("keydown", (event) => this.onKey(event), everywhere);
    addEventListener("input", ({ target }) => (this.typingIn = target.matches?.("textarea, [type=text], [type=number]") && target), everywhere);
    addEventListener("resize", () => this.fillWindow(), everywhere);
    addEventListener("pointerdown", () => finishMotion(this.root), everywhere);
    // Whatever lies above the stage can come and go.
    this.watching = new ResizeObserver(() => requestAnimationFrame(() => this.fillWindow()));
    this.watching.observe(parent.closest("[data-testid=stMainBlockContainer]") ?? parent);
    for (const type of ["resize", "scroll"]) addEventListener(type, () => this.tour.place(), everywhere);
  }

  stop() {
    this.listening.abort();
    this.watching.disconnect();
    finishMotion();
    this.press("present", false);
    clearTimeout(this.timer);
  }

  start({ starts, text, task, symbols, answers = "show" }, position) {
    const arrives = !this.text;
    if (JSON.stringify(text) !== JSON.stringify(this.text)) {
      this.tour.close();
      this.scene = null;
      this.root.innerHTML = stageMarkup(text, !!this.source.request);
      for (const name in this.pressed) this.press(name, this.pressed[name]);
    }
    Object.assign(this, { starts, text, symbols, last: starts.at(-1) - 1 });
    setMarkup(this.root.querySelector(".bl-task"), task);
    this.root.strip = new Strip(this.root.querySelector(".bl-sum"), starts, text);
    this.root.querySelector("[type=range]").max = starts.length - 1;
    this.fillWindow();
    this.treatAnswers(answers, position);
    const isNew = arrives && this.source.request && position.index === 0 && !this.tour.wasOffered;
    if (isNew && answers === "show" && !this.pressed.present) this.tour.offer();
  }

  // One of "show", "hide" and "ask", so that the two toggles are never on together.
  treatAnswers(answers, position) {
    this.answers = answers;
    for (const name of ["hide", "ask"]) this.press(name, name === answers);
    this.go({ ...position, mode: this.arrivalMode(position.selection) });
  }

  fillWindow() {
    const scrolled = this.root.closest("[data-testid=stMain]")?.scrollTop ?? scrollY;
    this.root.style.setProperty("--above", `${Math.round(this.root.getBoundingClientRect().top + scrolled)}px`);
  }

  arrivalMode({ node = null, row = null }) {
    return this.pressed.ask ? [0, null, false, node, row] : this.pressed.hide ? "hidden" : null;
  }

  at(index, mode) {
    const selection = { row: this.position.selection.row };
    return { index: Math.max(0, Math.min(index, this.last)), selection, mode: mode ?? this.arrivalMode(selection) };
  }

  // With answers hidden, the first press shows the answer and the second moves on.
  next(by, from = this.position) {
    if (by > 0 && from.mode === "hidden" && this.source.scene(from)?.hides_answers !== false) return { ...from, mode: "revealed" };
    if (by > 0 && from.index === this.last) return from;
    return this.at(from.index + by, by < 0 && this.pressed.hide ? "revealed" : null);
  }

  roundOf(index) {
    return this.starts.findLastIndex((start) => start <= index) + 1;
  }

  // The same place in another round, counted from the end for the stages that close one.
  toRound(round) {
    const { index } = this.position;
    const [now, rounds] = [this.roundOf(index), this.starts.length - 1];
    if (round <= 0 || round > rounds) return this.go(this.at(round <= 0 ? 0 : this.last));
    const [first, end] = this.starts.slice(round - 1);
    const [fromStart, toEnd] = now ? [index - this.starts[now - 1], this.starts[now] - index] : [0, 3];
    this.go(this.at(Math.max(first, toEnd <= 2 ? end - toEnd : Math.min(first + fromStart, end - 3))));
  }

  go(position) {
    const [from, now] = [this.position, performance.now()];
    const advances = from && (position.index > from.index || (from.mode === "hidden" && position.mode === "revealed"));
    if (from && position.index !== from.index) this.tour.end();
    finishMotion(this.root);
    this.hurried = now - this.wentAt < HURRY_MILLISECONDS;
    this.moving = advances && !this.hurried && motionIsWelcome();
    this.wentAt = now;
    this.position = position;
    this.root.querySelector("[type=range]").value = this.roundOf(position.index);
    this.draw();
  }

  // Also called by a live source, when scenes arrive.
  draw() {
    const { position, root } = this;
    const scene = this.source.scene(position);
    root.setAttribute("aria-busy", !scene);
    if (scene && scene !== this.scene) {
      this.scene = scene;
      root.classList.toggle("bl-unsavable", !scene.panels.main?.svg || scene.hides_answers);
      const { text, symbols, moving } = this;
      hideTip();
      drawScene(root, scene, { parts: this.source.parts, text, symbols, moving, open: (action) => this.open(action) });
      if (this.hurried) finishMotion(root);
      root.dataset.index = position.index;
      root.querySelector(".bl-quiz [autofocus]")?.focus({ preventScroll: true });
      if (this.pressed.ask && position.mode?.[1] === null) this.showQuestion();
      this.keepPlaying();
    }
    const [ahead, behind] = [this.next(1), this.next(-1)];
    this.source.request?.(this.position, [ahead, this.next(1, ahead), behind]);
  }

  // On a phone the page scrolls under the bar, and a new question would arrive out of sight.
  showQuestion() {
    const [bar, sentence] = [".bl-bar", ".bl-sentence"].map((part) => this.root.querySelector(part).getBoundingClientRect());
    if (sentence.top < bar.bottom) this.root.closest("[data-testid=stMain]")?.scrollTo(0, 0);
  }

  open(action) {
    if ("go" in action) return this.go(this.at(action.go));
    if ("rounds" in action) return this.go(this.at(this.starts[action.rounds] - 1));
    if ("mode" in action) return this.go({ ...this.position, mode: action.mode });
    const position = this.source.select(this.position, action);
    if (position) this.go(this.questionIsUntouched() ? { ...position, mode: this.arrivalMode(position.selection) } : position);
  }

  // Only then may a click choose what the question is about, since nothing is lost by it.
  questionIsUntouched() {
    const [number, typed] = this.pressed.ask ? this.position.mode : [];
    return number === 0 && typed === null && !this.root.querySelector(".bl-quiz input")?.value;
  }

  press(name, on) {
    this.pressed[name] = on;
    this.root.querySelector(`[data-do=${name}]`)?.setAttribute("aria-pressed", on);
    if (name === "play") this.root.querySelector("[data-do=play] path").setAttribute("d", ICONS[on ? "pause" : "play"]);
    // A stage that is leaving may stop after the next has begun.
    if (name === "present") document.body.classList.toggle("bl-presenting", on || !!document.querySelector("[data-do=present][aria-pressed=true]"));
  }

  keepPlaying() {
    clearTimeout(this.timer);
    if (this.next(1) === this.position) this.press("play", false);
    if (this.pressed.play) this.timer = setTimeout(() => this.go(this.next(1)), PLAY_MILLISECONDS);
  }

  command(name, panel) {
    const { index } = this.position;
    if (name === "forward" || name === "back") this.go(this.next(name === "back" ? -1 : 1));
    else if (name === "tour") this.tour.begin();
    else if (name.endsWith("_round")) this.toRound(this.roundOf(index) + (name === "next_round" ? 1 : -1));
    else if (name === "close") this.go(this.at(index, this.position.mode));
    else if (name === "enlarge") this.enlarge(panel);
    else if (name === "present") this.source.present(!this.pressed.present);
    else if (name === "play") {
      this.press("play", !this.pressed.play);
      if (this.pressed.play) this.go(this.next(1) === this.position ? this.at(0) : this.next(1));
      else clearTimeout(this.timer);
    } else this.treatAnswers(this.pressed[name] ? "show" : name, this.position);
  }

  enlarge(panel) {
    const before = this.root.querySelector(".bl-enlarged");
    before?.classList.remove("bl-enlarged");
    if (panel !== before) panel?.classList.add("bl-enlarged");
    fitText(this.root.querySelector(".bl-formula .bl-body"));
  }

  onKey(event) {
    const { key, target, shiftKey, altKey, ctrlKey, metaKey } = event;
    if (key === "Enter" || key === "Tab") this.typingIn = null;
    if (!KEYS[key]) finishMotion(this.root);
    if (key === "Escape") {
      hideTip();
      if (this.tour.card) this.tour.end();
      else if (this.root.querySelector(".bl-enlarged")) this.enlarge();
      else if (this.scene?.opened) this.command("close");
      else if (this.pressed.present) this.source.present(false);
    }
    const inText = target.matches?.(".bl-quiz input") || (target === this.typingIn && target.ariaExpanded !== "false");
    const editing = key?.startsWith("Arrow") && inText;
    if (!KEYS[key] || editing || altKey || ctrlKey || metaKey || !this.root.isConnected || !this.position) return;
    event.preventDefault();
    event.stopPropagation();
    if (this.tour.light) this.tour.move(KEYS[key]);
    else if (shiftKey) this.toRound(this.roundOf(this.position.index) + KEYS[key]);
    else this.step(KEYS[key]);
  }

  // A running order listens for this event, and cancels it when the press should leave the stage.
  step(by) {
    const [from, to] = [this.position, this.next(by)];
    const detail = { by, from: from.index, to: to.index, ended: to.index === from.index && (by < 0 || to === from) };
    if (dispatchEvent(new CustomEvent("boostlab-step", { cancelable: true, detail }))) this.go(to);
  }
}
