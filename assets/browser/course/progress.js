// What the reader has answered and read, and where they were. It stays in this browser.

const PROGRESS_KEY = "boostlab.course";
const PROGRESS_VERSION = 1;

const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

class Progress {
  record = { version: PROGRESS_VERSION, lessons: {} };

  // One that is not `kept` forgets everything with the page, as a lecture should.
  constructor(kept) {
    this.kept = kept;
  }

  // Read anew each time, since another tab may have written. A browser that refuses storage still has this page's.
  current() {
    try {
      const stored = this.kept && JSON.parse(localStorage.getItem(PROGRESS_KEY));
      if (stored?.version > PROGRESS_VERSION) this.kept = false;
      else if (stored?.version === PROGRESS_VERSION && isRecord(stored.lessons)) this.record = stored;
    } catch {
      // Damaged or refused.
    }
    return this.record;
  }

  change(edit) {
    edit(this.current());
    try {
      if (this.kept) localStorage.setItem(PROGRESS_KEY, JSON.stringify(this.record));
    } catch {
      this.kept = false;
    }
  }

  // `answers` has { given, tries, outcome } by the step's number. `questions` is how many the lesson has.
  of(page) {
    const lesson = this.current().lessons[page.alias];
    return { ...lesson, answers: isRecord(lesson?.answers) ? lesson.answers : {} };
  }

  note(page, changes) {
    const lesson = { ...this.of(page), ...changes };
    this.change((record) => (record.lessons[page.alias] = lesson));
  }

  // "right" once every question is answered rightly, "tried" once any is attempted, "read" once the end is reached.
  status(page) {
    const { answers, questions, read } = this.of(page);
    const right = Object.values(answers).filter((answer) => answer?.outcome === "right").length;
    const tried = Object.values(answers).some((answer) => answer?.tries);
    return { right, questions, status: right && right >= questions ? "right" : tried ? "tried" : read ? "read" : "new" };
  }

  clear() {
    this.change((record) => (record.lessons = {}));
  }
}
