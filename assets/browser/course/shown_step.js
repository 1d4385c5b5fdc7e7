// The state of one step: where its controls stand, and how its question has gone.

// A control's setting is the index of an option. Where several can be on at once, each has one bit.
const settingCount = ({ kind, keys }) => (kind === "any_of" ? 2 ** keys.length : keys.length);
const settingText = ({ kind, keys }, index) => (kind === "any_of" ? keys.filter((_, bit) => (index >> bit) & 1).join(" ") : keys[index]);

function settingOf({ kind, keys, start }, text) {
  if (text === undefined) return start;
  if (kind === "any_of") return keys.reduce((bits, key, bit) => bits | (text.split(" ").includes(key) << bit), 0);
  return keys.includes(text) ? keys.indexOf(text) : start;
}

class ShownStep {
  moves = {}; // the controls that have left their start, as a link writes them

  constructor(view, number) {
    Object.assign(this, view.lesson.steps[number - 1], { view, number });
    this.answer = { ...view.progress.of(view.page).answers[number] };
  }

  get settled() {
    return !this.question || !!this.answer.outcome;
  }

  get reelName() {
    return !this.settled && this.reels.asking ? "asking" : "open";
  }

  get controls() {
    return this.reels[this.reelName].controls;
  }

  setting(control) {
    return settingOf(control, this.moves[control.name]);
  }

  // A move that no control offers is dropped.
  move(changes) {
    const wanted = { ...this.moves, ...changes };
    const moved = this.controls.map((control) => [control, settingOf(control, wanted[control.name])]).filter(([control, index]) => index !== control.start);
    this.moves = Object.fromEntries(moved.map(([control, index]) => [control.name, settingText(control, index)]));
  }

  framesFile(number) {
    return this.view.player.data.load(`${this.view.page.file}/${this.number}-${this.reelName}-${number}`);
  }

  firstFrame() {
    return { ...this.reels[this.reelName].first, parts: this.view.lesson.parts };
  }

  async frame() {
    if (!Object.keys(this.moves).length) return this.firstFrame();
    const position = this.controls.reduceRight((sum, control) => sum * settingCount(control) + this.setting(control), 0);
    const size = this.view.player.contents.framesInFile;
    const { frames, parts } = await this.framesFile(Math.floor(position / size));
    return { ...frames[position % size], parts };
  }

  // So that the controls answer at once. A step with very many positions loads them as they are reached.
  async loadAhead() {
    const { files, controls } = this.reels[this.reelName];
    if (files > 8 || controls.every((control) => settingCount(control) === 1)) return;
    try {
      for (let number = 0; number < files; number++) await this.framesFile(number);
    } catch {
      // The move that needs the file will say so.
    }
  }

  mark(given) {
    const { question } = this;
    if (question.kind === "number") return markNumber(String(given), question, this.view.player.contents.rules);
    const { right, why } =
      question.kind === "choice"
        ? (question.options[given] ?? {})
        : { right: question.accepted.includes(given), why: question.slips.find((slip) => slip.key === given)?.why };
    return { verdict: right ? "right" : "wrong", why };
  }

  // Text that is unreadable, or only rounded too far, is no attempt.
  attempt(given) {
    const { verdict } = this.mark(given);
    const tries = (+this.answer.tries || 0) + ["right", "wrong"].includes(verdict);
    this.record({ given, tries, outcome: verdict === "right" ? "right" : null });
  }

  // The picture goes back to what was asked about, unless its control holds the answer.
  record(answer) {
    const { progress, page, lesson } = this.view;
    this.answer = answer;
    if (answer.outcome && this.question.kind !== "control") this.moves = {};
    this.move({});
    const questions = lesson.steps.filter((step) => step.question).length;
    progress.note(page, { questions, answers: { ...progress.of(page).answers, [this.number]: answer } });
  }
}
