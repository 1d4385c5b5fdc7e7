// One lesson on the page. Its layout is one of these:
//   "beside"   the steps scroll, and one picture beside them follows
//   "inline"   each step has its own picture, for a narrow screen
//   "slides"   one step at a time, for a lecture
//   "notes"    as "inline", with the solutions, for printing
//   "picture"  one step's picture alone, for another page to embed

const READING_LINE = 0.42; // the step that crosses this share of the window's height is the current one

class LessonView {
  boxes = new Map(); // questions, by step
  figures = new Map(); // by step, where each has its own

  constructor(parent, player, page, lesson, layout) {
    Object.assign(this, { player, page, lesson, layout, say: player.say, progress: player.progress });
    this.root = Object.assign(element("article", "bl-lesson", parent), { lang: lesson.language });
    this.root.dataset.layout = layout;
    this.steps = lesson.steps.map((_, i) => new ShownStep(this, i + 1));
    if (["notes", "picture"].includes(layout)) for (const step of this.steps) step.answer = { outcome: "shown" };
    this.column = element("div", "bl-steps", this.root);
    if (!["inline", "notes"].includes(layout)) this.figure = new LessonFigure(this.root, this);
    this.nearing = new IntersectionObserver((entries) => entries.forEach((entry) => entry.isIntersecting && this.wake(entry.target)), { rootMargin: "50%", scrollMargin: "50%" });
    this.addOpening();
    this.sections = [...this.steps.map((step) => this.addStep(step)), this.addEnding()];
    this.holdBack();
  }

  addOpening() {
    const { page, lesson, say } = this;
    const header = element("header", "bl-lesson-head", this.column);
    const minutes = page.minutes ? ` · ${say("minutes", { count: page.minutes })}` : "";
    worded("p", "bl-eyebrow", header, `${say("numbered", { number: page.position })} · ${say(`part.${page.part}`)}${minutes}`);
    this.title = Object.assign(worded("h1", "", header, page.title), { tabIndex: -1 });
    if (lesson.topic) filled("p", "bl-topic", header, lesson.topic);
    if (lesson.goal) filled("p", "bl-goal", header, lesson.goal);
    if (lesson.language !== this.player.contents.language) worded("p", "bl-notice", header, say("notice.lesson_untranslated"));
  }

  addStep(step) {
    const section = element("section", "bl-step", this.column);
    section.dataset.step = step.number;
    if (this.layout !== "notes") for (const type of ["focusin", "pointerdown"]) section.addEventListener(type, () => this.activate(step.number));
    if (step.heading) worded("h2", "", section, step.heading);
    filled("div", "bl-prose", section, step.text);
    if (!this.figure && this.changesPicture(step)) {
      const figure = new LessonFigure(section, this, true);
      figure.root.figure = figure;
      this.figures.set(step, figure);
      this.nearing.observe(figure.root);
    }
    step.formulas = ["bl-rule", "bl-numbers"].map((name) => element("div", `bl-lesson-formula ${name}`, section));
    filled("div", "bl-prose", section, step.after);
    if (step.mistake) {
      const aside = element("aside", "bl-mistake", section);
      worded("h4", "", aside, this.say("mistake"));
      filled("p", "bl-belief", aside, step.mistake.belief);
      filled("div", "bl-prose", aside, step.mistake.fact);
    }
    if (step.question) this.boxes.set(step, new QuestionBox(section, step, this));
    section.classList.toggle("bl-asks", !!step.question);
    this.showFrame(step, step.firstFrame());
    return section;
  }

  // A picture that is the same as the one above it, and cannot be moved, is not drawn again.
  changesPicture(step) {
    const drawn = ({ reels: { open } }) => JSON.stringify([open.first.rows, open.first.caption]);
    const before = this.steps[step.number - 2];
    const moves = step.controls.length && this.layout !== "notes";
    return !before || moves || step.reels.asking || before.reels.asking || drawn(before) !== drawn(step);
  }

  addEnding() {
    const { lesson, say } = this;
    const section = element("section", "bl-step bl-ending", this.column);
    section.dataset.step = this.steps.length + 1;
    for (const name of ["recap", "explore"].filter((name) => lesson[name])) {
      const part = element("div", `bl-${name}`, section);
      worded("h2", "", part, say(name));
      filled("div", "bl-prose", part, lesson[name]);
    }
    const buttons = element("p", "bl-onward", section);
    this.player.addRunButton(buttons, this.page, this.steps[lesson.explore_step - 1], true);
    this.player.addNextLink(buttons, this.page);
    if (lesson.explore && !this.player.host.openRun) worded("p", "bl-sources bl-onward", section, say("replay_about"));
    if (lesson.sources.length) {
      const sources = element("div", "bl-sources", section);
      worded("h4", "", sources, say("sources"));
      filled("ul", "bl-prose", sources, lesson.sources.map((source) => `<li>${source}</li>`).join(""));
    }
    return section;
  }

  addTools(parent, step) {
    this.player.addRunButton(parent, this.page, step, false);
    this.player.addEmbedButton(parent, this.page, step);
  }

  // In a lesson of format 1, what follows the question speaks of its answer.
  holdBack() {
    const open = this.lesson.waits && this.steps.find((step) => !step.settled);
    this.count = open ? open.number : this.sections.length;
    this.sections.forEach((section, i) => (section.hidden = i >= this.count));
  }

  wake(root) {
    this.nearing.unobserve(root);
    return root.figure.drawCharts();
  }

  // The ending keeps the last step's picture.
  get step() {
    return this.steps[Math.min(this.number, this.steps.length) - 1];
  }

  // Links of version 0.1 name a picture and its moves, but no step.
  stepFor({ step, picture, moves }) {
    if (step || !(picture > 1 || Object.keys(moves).length)) return step || 1;
    const name = this.page.pictures[(picture || 1) - 1] ?? [...new Set(this.steps.map((each) => each.picture))][(picture || 1) - 1];
    const offers = (each) => Object.entries(moves).filter(([moved, key]) => each.reels.open.controls.some((control) => control.name === moved && (control.kind === "any_of" || control.keys.includes(key)))).length;
    const score = (each) => 2 * offers(each) + (each.picture === name);
    return this.steps.reduce((best, each) => (score(each) > score(best) ? each : best)).number;
  }

  open(place) {
    const number = Math.min(this.stepFor(place), this.sections.length);
    const step = this.steps[number - 1];
    const asked = this.lesson.waits ? this.steps[0] : step;
    if (place.answer && asked && !asked.settled) this.boxes.get(asked).reveal();
    step?.move(place.moves);
    this.number = null;
    this.go(number, "instant");
  }

  go(number, behavior = "smooth") {
    this.activate(Math.max(1, Math.min(number, this.count)));
    if (this.layout === "picture") return;
    const target = this.number === 1 || this.layout === "slides" ? this.player.root : this.sections[this.number - 1];
    this.steer();
    target.scrollIntoView({ block: "start", behavior: matchMedia("(prefers-reduced-motion)").matches ? "instant" : behavior });
  }

  // While the page scrolls to a step that was asked for, the steps on the way are passed over.
  steer() {
    clearTimeout(this.steered);
    this.steered = setTimeout(() => (this.steered = null), 250);
  }

  scrolled() {
    if (this.steered) this.steer();
    if (!["beside", "inline"].includes(this.layout)) return;
    const line = innerHeight * READING_LINE;
    const atTop = this.root.getBoundingClientRect().top > this.player.bar.getBoundingClientRect().bottom - 20;
    const crossing = atTop ? 1 : this.sections.findLastIndex((section) => !section.hidden && section.getBoundingClientRect().top < line) + 1 || 1;
    if (crossing !== this.crossing && !this.steered) this.activate(crossing);
    this.crossing = crossing;
  }

  activate(number) {
    if (number === this.number) return;
    this.number = number;
    this.sections.forEach((section, i) => section.classList.toggle("bl-current", i === number - 1));
    if (number === this.sections.length) this.progress.note(this.page, { read: true });
    this.refresh(this.step).then(() => this.number === number && this.step.loadAhead());
    this.player.moved();
  }

  // `changes` is null to put the controls back.
  move(step, changes) {
    if (!changes) step.moves = {};
    step.move(changes);
    this.boxes.get(step)?.update();
    this.refresh(step);
    this.player.moved();
  }

  answered(step) {
    this.holdBack();
    this.refresh(step).then(() => step.loadAhead());
    this.player.moved();
  }

  // Of the moves that come while a frame is on its way, only the last is drawn.
  async refresh(step) {
    const turn = (step.turn = {});
    this.root.ariaBusy = true;
    const frame = await step.frame().catch(() => null);
    await new Promise(requestAnimationFrame);
    if (turn !== step.turn || !this.root.isConnected) return;
    await this.showFrame(step, frame ?? { rows: [], formulas: [], caption: this.say("unreachable") });
    this.root.ariaBusy = false;
  }

  showFrame(step, frame) {
    step.formulas.forEach((box, i) => (box.innerHTML = frame.parts?.[frame.formulas[i]] ?? ""));
    this.fitText(step);
    return (this.number && step === this.step && this.figure ? this.figure : this.figures.get(step))?.show(step, frame);
  }

  // A long formula shrinks to its column, and a slide's text to the window.
  fitText(step) {
    const shrink = (box, overflows, least) => {
      box.style.fontSize = "";
      for (let size = parseFloat(getComputedStyle(box).fontSize); size > least && overflows(); ) box.style.fontSize = `${--size}px`;
    };
    if (this.layout === "slides") shrink(this.column, () => this.column.scrollHeight > this.column.clientHeight, 15);
    for (const box of step.formulas) shrink(box, () => box.scrollWidth > box.clientWidth, 12);
  }

  resized() {
    for (const step of this.steps) this.fitText(step);
    for (const figure of [this.figure, ...this.figures.values()]) figure?.fit();
  }

  // In a lecture, a question's answer takes a press of its own.
  revealsOnPress() {
    const step = this.steps[this.number - 1];
    if (this.layout !== "slides" || !step || step.settled) return false;
    this.boxes.get(step).reveal();
    return true;
  }

  // A picture that has not moved is shared with its question still to be answered.
  place() {
    const { moves = {}, question, settled } = this.steps[this.number - 1] ?? {};
    return { step: this.number, moves, answer: !!(question && settled && Object.keys(moves).length) };
  }

  close() {
    this.nearing.disconnect();
    for (const figure of [this.figure, ...this.figures.values()]) figure?.clear();
  }
}
