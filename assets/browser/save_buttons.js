// Buttons that save a picture or copy a formula. One set serves the whole page: it goes to whatever is pointed
// at, tapped or focused, so that what draws charts and formulas need know nothing of it.

const SAVED_BOXES = ".bl :has(> .bl-chart, > .bl-canvas), .bl:has(> .bl-chart, > .bl-canvas), .bl-picture > svg, .bl-box > svg";
const COPIED_FORMULAS = ".bl-equation, math[data-latex]:not(.bl-equation *, nav *)";
const SAVE_OR_COPY = `${SAVED_BOXES}, ${COPIED_FORMULAS}`;
const PAGE_HEADER = 56; // pixels
const LINGER = 350; // milliseconds in which the pointer can cross a gap to the buttons

// `words` has the catalogue's `control.saving.…`. A later call only changes them.
function offerSaving(words) {
  (window.saveButtons ??= new SaveButtons()).words = words;
}

class SaveButtons {
  constructor() {
    this.bar = Object.assign(document.createElement("div"), { className: "bl-saving", popover: "manual" });
    addEventListener("pointerover", (event) => !event.buttons && this.follow(event.target));
    addEventListener("click", ({ target }) => this.follow(target));
    addEventListener("focusin", ({ target }) => this.follow(target));
    addEventListener("scroll", () => this.subject && this.place(), true);
    addEventListener("keydown", ({ key, target }) => (key === "Tab" ? this.makeFocusable() : this.bar.contains(target) || this.hide()), true);
  }

  // Only for those who move by keyboard, and so at no cost to drawing.
  makeFocusable() {
    for (const subject of document.querySelectorAll(SAVE_OR_COPY)) subject.setAttribute("tabindex", 0);
  }

  follow(target) {
    clearTimeout(this.leaving);
    if (this.bar.contains(target) || !target.isConnected) return;
    const subject = target.closest?.(SAVE_OR_COPY);
    if (!subject) this.leaving = setTimeout(() => this.hide(), LINGER);
    else if (subject !== this.subject || !this.bar.isConnected) this.show(subject);
  }

  show(subject) {
    this.hide();
    this.subject = subject;
    const save = (format) => this.button(format, format.toUpperCase(), () => savePicture(this.picture(), format));
    const copy = () => this.button("latex", this.words["control.saving.latex"], (button) => this.copy(button));
    this.bar.replaceChildren(...(subject.matches(COPIED_FORMULAS) ? [copy()] : [save("svg"), save("png")]));
    subject.after(this.bar); // so that it comes next for the Tab key
    this.bar.showPopover();
    this.place();
  }

  hide() {
    this.bar.remove();
    this.subject = null;
  }

  // Its label is drawn by the style sheet, and so is no part of the text around it.
  button(name, label, act) {
    const title = this.words[`control.saving.${name}`];
    const button = Object.assign(document.createElement("button"), { type: "button", title, ariaLabel: title });
    button.dataset.label = label;
    button.onclick = (event) => {
      event.stopPropagation();
      act(button);
    };
    return button;
  }

  picture() {
    return this.subject.querySelector(":scope > .bl-chart, :scope > .bl-canvas") ?? this.subject;
  }

  formulas() {
    return this.subject.matches("math") ? [this.subject] : [...this.subject.querySelectorAll("math")];
  }

  async copy(button) {
    const latex = this.formulas().map((formula) => formula.getAttribute("data-latex")).join(" ");
    const outcome = await navigator.clipboard.writeText(latex).then(() => "copied", () => "refused");
    button.dataset.label = button.ariaLabel = this.words[`control.saving.${outcome}`];
  }

  // In a picture's bottom right corner, which axes leave empty; in a tree's top right one; or just after a formula.
  place() {
    const { top, right, bottom } = this.subject.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = this.bar;
    let [x, y] = [right - width - 3, bottom - height - 3];
    if (this.picture().matches(".bl-canvas")) y = Math.min(y, Math.max(top + 3, PAGE_HEADER));
    if (this.subject.matches(COPIED_FORMULAS)) {
      const end = this.formulas().at(-1).getBoundingClientRect();
      const fits = end.right + 8 + width < innerWidth;
      [x, y] = fits ? [end.right + 8, end.top + (end.height - height) / 2] : [innerWidth - width - 8, end.bottom];
    }
    Object.assign(this.bar.style, { left: `${x}px`, top: `${Math.min(y, innerHeight - height - 3)}px` });
  }
}
