// A step's question. A wrong answer gets its diagnosis, and the box stays open for another try.

class QuestionBox {
  constructor(parent, step, view) {
    Object.assign(this, { step, view, say: view.player.say, root: element("div", "bl-ask", parent) });
    worded("h4", "", this.root, this.say("question"));
    filled("div", "bl-prose", this.root, step.question.ask);
    this.form = element("form", "", this.root);
    this.verdict = Object.assign(element("div", "bl-verdict bl-prose", this.root), { role: "status" });
    this.solution = Object.assign(element("div", "bl-solution bl-prose", this.root), { tabIndex: -1 });
    this.other = pushButton("bl-quiet", this.root, "", () => (step.settled ? this.askAgain() : this.reveal()));
    this[`${step.question.kind}Field`]();
    this.update();
  }

  numberField() {
    const attributes = { type: "text", name: "answer", maxLength: 40, autocomplete: "off", spellcheck: false };
    this.input = Object.assign(element("input", "", this.form), attributes, { placeholder: this.say("placeholder"), ariaLabel: this.say("answer") });
    this.input.value = this.step.answer.given ?? "";
    worded("button", "bl-primary", this.form, this.say("check"));
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.attempt(this.input.value);
    };
  }

  choiceField() {
    this.form.className = "bl-options";
    this.options = this.step.question.options.map(({ text }, index) => {
      const button = pushButton("", this.form, "", () => this.attempt(index));
      worded("b", "", button, String.fromCharCode(65 + index));
      filled("span", "", button, text);
      return button;
    });
  }

  controlField() {
    this.chooser = pushButton("bl-primary", this.form, "", () => this.attempt(this.chosenKey()));
  }

  chosenKey() {
    const control = this.step.controls.find(({ name }) => name === this.step.question.control);
    return control?.keys[this.step.setting(control)];
  }

  attempt(given) {
    this.step.attempt(given);
    this.changed();
    this.verdict.animate({ opacity: [0, 1] }, 300); // so that a second wrong answer is seen to be marked
  }

  reveal() {
    this.step.record({ ...this.step.answer, outcome: "shown" });
    this.changed();
  }

  askAgain() {
    if (this.input) this.input.value = "";
    this.step.record({});
    this.changed();
  }

  changed() {
    const hadFocus = this.form.contains(document.activeElement);
    this.update();
    this.view.answered(this.step);
    if (hadFocus && this.step.settled) this.solution.focus({ preventScroll: true });
  }

  update() {
    const { step, say, root } = this;
    const { given = null, outcome, tries } = step.answer;
    const { verdict, why } = given === null ? {} : step.mark(given);
    root.dataset.outcome = outcome ?? "open";
    this.form.hidden = step.settled && !this.options;
    if (this.chooser) this.chooser.textContent = say("mark", { value: this.chosenKey() });
    this.options?.forEach((button, index) => {
      button.disabled = step.settled;
      button.dataset.verdict = step.settled && step.question.options[index].right ? "right" : index === given ? "wrong" : "";
    });
    // Advice on how to type an answer makes no sense once the box has gone.
    const told = verdict === "right" || verdict === "wrong" || !step.settled ? verdict : undefined;
    this.verdict.replaceChildren();
    this.verdict.dataset.verdict = told ?? "";
    if (told) {
      const line = element("p", "", this.verdict);
      if (told === "rough" || told === "unreadable") line.textContent = say(told === "rough" ? "slip.rough" : "marking.unreadable");
      else worded("strong", "", line, (step.settled && !this.options ? say("you_said", { given }) : "") + say(`marking.${told}`));
      if (told === "wrong" && !step.settled) line.append(say("try_again"));
      if (told === "wrong" || why) filled("div", "", this.verdict, why || (told === "wrong" ? step.question.hint : ""));
    }
    this.solution.innerHTML = step.settled ? step.question.explanation : "";
    this.other.textContent = say(step.settled ? "again" : tries ? "solution" : "show");
  }
}
