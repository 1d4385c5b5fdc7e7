// A short tour of the stage, which lights each of its parts in turn.

const TOURED = "boostlab.toured";
const TOUR_STOPS = ["task", "main", "before", "correction", "fit", "upper", "lower", "loss", "formula", "sum", "stages", "moves"];

class Tour {
  constructor(stage) {
    this.stage = stage;
  }

  // A browser that refuses storage is offered the tour on each visit.
  get wasOffered() {
    try {
      return localStorage.getItem(TOURED) !== null;
    } catch {
      return false;
    }
  }

  remember() {
    try {
      localStorage.setItem(TOURED, "1");
    } catch {}
  }

  offer() {
    const { text } = this.stage;
    this.showCard(text["tour.offer"], [["end", text["tour.decline"]], ["begin", text["tour.accept"]]]);
    this.card.classList.add("bl-offer");
  }

  begin() {
    this.stage.enlarge();
    this.stops = TOUR_STOPS.filter((name) => this.part(name).offsetWidth);
    this.visit(0);
  }

  part(name) {
    return this.stage.root.querySelector(`.bl-${name}`);
  }

  move(by) {
    if (this.at + by >= this.stops.length) this.end();
    else this.visit(Math.max(0, this.at + by));
  }

  visit(at) {
    const { text, scene, root } = this.stage;
    const [name, isLast] = [this.stops[at], at === this.stops.length - 1];
    // The panels of an opened number or of a question are not those that the stage's own words describe.
    const about = scene.panels[name]?.svg ? "tree" : scene.opened || scene.hides_answers ? "other" : scene.stage;
    const buttons = [["end", text["tour.skip"]], ["back", text["tour.back"]], ["next", text[isLast ? "tour.done" : "tour.next"]]];
    const words = text[`tour.${name}.${about}`] ?? text[`tour.${name}.other`];
    this.showCard(words, buttons.filter(([does]) => (does === "back" ? at : does === "next" || !isLast)), `${at + 1} / ${this.stops.length}`);
    this.at = at;
    this.light ??= element("div", "bl-light", root);
    this.part(name).scrollIntoView({ block: "center" });
    this.place();
    this.card.querySelector("[data-tour=next]").focus({ preventScroll: true });
  }

  // The card goes on whichever side of the light has room for it.
  place() {
    if (!this.light) return;
    const { left, top, right, bottom, width, height } = this.part(this.stops[this.at]).getBoundingClientRect();
    this.light.style.cssText = `left:${left - 3}px;top:${top - 3}px;width:${width + 6}px;height:${height + 6}px`;
    const [wide, tall] = [this.card.offsetWidth + 14, this.card.offsetHeight + 14];
    const sides = [[left, bottom + 14, bottom + tall < innerHeight], [right + 14, top, right + wide < innerWidth], [left, top - tall, top > tall], [left - wide, top, left > wide]];
    const [x, y] = sides.find(([, , fits]) => fits) ?? [left, innerHeight];
    this.card.style.cssText = `left:${Math.max(8, Math.min(x, innerWidth - wide))}px;top:${Math.max(8, Math.min(y, innerHeight - tall))}px`;
  }

  showCard(words, buttons, count = "") {
    this.card?.remove();
    this.card = Object.assign(element("div", "bl-card", this.stage.root), { role: "dialog", ariaLabel: this.stage.text["control.tour"] });
    element("p", "", this.card).textContent = words;
    const row = element("div", "", this.card);
    element("small", "", row).textContent = count;
    const does = { end: () => this.end(), begin: () => this.begin(), back: () => this.move(-1), next: () => this.move(1) };
    for (const [name, textContent] of buttons) Object.assign(element("button", "", row), { textContent, onclick: does[name] }).dataset.tour = name;
  }

  end() {
    if (this.card) this.remember();
    this.close();
  }

  close() {
    for (const part of [this.card, this.light]) part?.remove();
    this.card = this.light = null;
  }
}
