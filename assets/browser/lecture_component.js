// The bar of a running order. A press steps within the view on show, and past its end turns to the next view.
// The stage and the lesson player announce each step as "boostlab-step". On other pages the keys are heard here.

const TURN_KEYS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const TURN_PATIENCE = 5000; // milliseconds, after which an unanswered turn no longer holds up the next

class LectureBar {
  listening = new AbortController();

  constructor(parent) {
    this.root = parent.appendChild(Object.assign(document.createElement("div"), { className: "bl bl-lecture" }));
    this.root.innerHTML = `<button data-do="previous">‹</button><b></b><button data-do="next">›</button><span></span>
      <button data-do="notes"></button><button data-do="end"></button><aside hidden><small></small><p></p></aside>`;
    const actions = { previous: () => this.turn(-1), next: () => this.turn(1), notes: () => this.toggleNotes(), end: () => this.send(null) };
    this.root.onclick = ({ target }) => actions[target.dataset.do]?.();
    const everywhere = { capture: true, signal: this.listening.signal };
    addEventListener("boostlab-step", (event) => this.onStep(event), everywhere);
    addEventListener("keydown", (event) => this.onKey(event), everywhere);
  }

  show(component) {
    const { index, count, title, notes, time, text, turn, presenting } = component.data;
    if (turn !== this.data?.turn) this.askedAt = null;
    Object.assign(this, { component, data: component.data });
    const part = (selector) => this.root.querySelector(selector);
    const contents = { b: `${index + 1} / ${count}`, span: title, small: time, p: notes || text.no_notes, "[data-do=notes]": text.notes, "[data-do=end]": text.end };
    for (const [selector, content] of Object.entries(contents)) part(selector).textContent = content;
    Object.assign(part("[data-do=previous]"), { title: text.previous, ariaLabel: text.previous, disabled: index === 0 });
    Object.assign(part("[data-do=next]"), { title: text.next, ariaLabel: text.next, disabled: index === count - 1 });
    this.root.classList.toggle("bl-in-header", presenting);
    this.toggleNotes(!!window.showsLectureNotes);
  }

  toggleNotes(on = !window.showsLectureNotes) {
    this.root.querySelector("[data-do=notes]").ariaPressed = window.showsLectureNotes = on;
    this.root.querySelector("aside").hidden = !on;
  }

  get turning() {
    return this.askedAt && performance.now() - this.askedAt < TURN_PATIENCE;
  }

  send(index, fromEnd = false) {
    this.askedAt = performance.now();
    this.component.setTriggerValue("go", { index, fromEnd });
  }

  turn(by, fromEnd = false) {
    const index = this.data.index + by;
    if (!this.turning && index >= 0 && index < this.data.count) this.send(index, fromEnd);
  }

  onStep(event) {
    const { by, from, to, ended } = event.detail;
    const leaves = ended || (to !== from && from === (by > 0 ? this.data.last : this.data.first));
    if (leaves || this.turning) event.preventDefault();
    if (leaves) this.turn(by, by < 0);
  }

  onKey(event) {
    const { key, target, altKey, ctrlKey, metaKey, shiftKey } = event;
    const inControl = target.matches?.("input, textarea, select, canvas, [role=slider], [role=radio], [role=tab]");
    if (altKey || ctrlKey || metaKey || shiftKey) return;
    if (key === "n" && !inControl) this.toggleNotes();
    if (!TURN_KEYS[key] || this.data.pageSteps || !this.data.presenting || (inControl && key.startsWith("Arrow"))) return;
    event.preventDefault();
    event.stopPropagation();
    this.turn(TURN_KEYS[key], TURN_KEYS[key] < 0);
  }
}

export default function (component) {
  const parent = component.parentElement;
  const bar = (parent.bar ??= new LectureBar(parent));
  bar.show(component);

  // Streamlit calls this when the bar leaves the page.
  return () => {
    bar.listening.abort();
    bar.root.remove();
    delete parent.bar;
  };
}
