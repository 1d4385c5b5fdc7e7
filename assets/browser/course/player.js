// The course in a browser: its bar, its pages and the way between them. The app and the static site both use it.
//
// A host has `site`, the address of the static site's folder, and `present(on)`. It may have `report(place)`,
// `openRun(place)` in place of the replays, `addHome(parent)` for a front page, and `switchLanguage(language)`.

const STEP_KEYS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const NARROW = matchMedia("(max-width: 860px)");

class Player {
  readersProgress = new Progress(true);
  listening = new AbortController();

  constructor(parent, host) {
    Object.assign(this, { host, root: element("div", "bl bl-course", parent) });
    this.bar = element("div", "bl-course-bar", this.root);
    this.main = element("div", "bl-course-main", this.root);
    this.root.onclick = (event) => this.onClick(event);
    const everywhere = { capture: true, signal: this.listening.signal };
    addEventListener("scroll", ({ target }) => target.contains(this.root) && this.view?.scrolled(), everywhere);
    addEventListener("keydown", (event) => this.onKey(event), everywhere);
    addEventListener("resize", () => (this.view && this.view.layout !== this.layout() ? this.show(this.place()) : this.view?.resized()), everywhere);
    const { pathname } = location;
    addEventListener("popstate", () => location.pathname === pathname && this.show(placeIn(location.search)), everywhere);
  }

  // `only` is "picture" or "notes", or else null. Without a `place` the reader stays, or returns to where they last were.
  async start({ language, presenting, only = null }, place) {
    if (presenting !== this.presenting) this.progress = presenting || only ? new Progress(false) : this.readersProgress;
    place ??= this.page ? this.place() : null;
    this.root.ariaBusy = true;
    const data = new CourseData(this.host.site, language);
    Object.assign(this, { presenting, only, data });
    const contents = await data.load("contents");
    if (data !== this.data) return;
    Object.assign(this, { contents, pages: contents.pages });
    this.pages.filter((page) => page.part !== "reference").forEach((page, i) => (page.position = i + 1));
    this.root.dataset.mode = only ?? (presenting ? "present" : "read");
    await this.show(place ?? this.lastPlace() ?? { lesson: this.pages[0].name });
  }

  say = (key, values = {}) => (this.contents.text[`lesson.${key}`] ?? this.contents.text[key]).replace(/\{(\w+)\}/g, (_, name) => values[name]);

  lastPlace() {
    const { last } = this.readersProgress.current();
    const place = typeof last === "string" ? placeIn(last) : null;
    return this.pageNamed(place?.lesson) ? place : null;
  }

  pageNamed(name) {
    return this.pages.find((page) => [page.name, page.alias].includes(name)) ?? this.pages.find((page) => page.name === name?.replace(/^0+/, ""));
  }

  layout() {
    return this.only ?? (NARROW.matches ? "inline" : this.presenting ? "slides" : "beside");
  }

  place() {
    return { lesson: this.page?.name ?? null, ...this.view?.place() };
  }

  async show(wanted) {
    const turn = (this.turn = {});
    const named = this.pageNamed(wanted.lesson);
    const page = named ?? (this.host.addHome ? null : this.pages[0]);
    this.root.ariaBusy = true;
    const content = page && (await this.data.load(page.file).catch(() => ({ fault: this.say("unreachable") })));
    if (turn !== this.turn || !this.root.isConnected) return;
    this.view?.close();
    this.main.replaceChildren();
    Object.assign(this, { page, view: null });
    if (wanted.lesson && !named) worded("p", "bl-notice", this.main, this.say("notice.no_such_lesson", { name: wanted.lesson.slice(0, 40) })).role = "alert";
    if (!page) await this.host.addHome(this.main);
    else if (content.fault) worded("p", "bl-notice", this.main, content.fault).role = "alert";
    else if (content.tables) addReference(this.main, page, content);
    else this.view = new LessonView(this.main, this, page, content, this.layout());
    this.buildBar();
    if (this.view && this.only !== "notes") this.view.open({ moves: {}, ...(named && wanted) });
    else this.root.scrollIntoView();
    this.moved();
    await this.host.shown?.();
    this.root.ariaBusy = false;
  }

  // A change of page is a step of the browser's history. A move within one is not.
  async visit(place) {
    history.pushState(history.state, "", `?${this.query(place)}`);
    await this.show(place);
    this.main.querySelector("h1")?.focus({ preventScroll: true });
  }

  query(place) {
    return queryOf({ ...place, only: this.only, present: this.presenting, lang: this.contents.language });
  }

  moved() {
    if (this.view && !this.view.number && this.only !== "notes") return;
    const place = this.place();
    this.updateBar();
    if (this.page) this.progress.change((record) => (record.last = queryOf(place)));
    writeAddress(this.query(place));
    this.host.report?.(place);
  }

  buildBar() {
    const { bar, say, host } = this;
    bar.replaceChildren();
    if (host.addHome) this.addLink(bar, "bl-brand", { lesson: null }).textContent = "Boostlab";
    pushButton("bl-open-contents", bar, say("contents"), () => this.openContents());
    worded("span", "bl-where", bar, this.page?.title ?? "");
    this.dots = element("span", "bl-dots", bar);
    this.view?.sections.forEach((_, i) => {
      const dot = pushButton("", this.dots, "", () => this.view.go(i + 1));
      dot.title = dot.ariaLabel = this.view.steps[i]?.heading || say(this.view.steps[i] ? "step" : "ending", { number: i + 1 });
      dot.tabIndex = -1; // the keyboard has the arrows
    });
    this.counter = element("span", "bl-counter", bar);
    for (const [name, by, sign] of this.page ? [["previous", -1, "‹"], ["next", 1, "›"]] : []) {
      const button = pushButton(`bl-turn bl-${name}`, bar, sign, () => this.step(by));
      button.title = button.ariaLabel = say(name);
    }
    if (this.view || this.presenting) pushButton("bl-present", bar, say("present"), () => host.present(!this.presenting)).ariaPressed = !!this.presenting;
    for (const [language, name] of Object.entries(host.switchLanguage ? this.contents.languages : {})) {
      if (language !== this.contents.language) pushButton("bl-language", bar, name, () => host.switchLanguage(language)).lang = language;
    }
  }

  updateBar() {
    const { view } = this;
    [...this.dots.children].forEach((dot, i) => {
      const step = view.steps[i];
      dot.ariaCurrent = i + 1 === view.number ? "step" : null;
      dot.hidden = i >= view.count;
      dot.dataset.state = step?.question ? (step.answer.outcome ?? "question") : "";
    });
    this.counter.textContent = view ? `${view.number} / ${view.count}` : "";
  }

  openDialog(className, title) {
    const dialog = Object.assign(element("dialog", className, this.root), { ariaLabel: title });
    const header = element("header", "", dialog);
    worded("h2", "", header, title);
    pushButton("", header, "×", () => dialog.close()).ariaLabel = this.say("close");
    dialog.onclose = () => dialog.remove();
    dialog.onclick = ({ target }) => (target === dialog || target.closest("a, .bl-quiet")) && dialog.close();
    dialog.showModal();
    return element("div", "", dialog);
  }

  openContents() {
    const body = this.openDialog("bl-drawer", this.say("contents"));
    addContents(body, this);
    body.querySelector("[aria-current]")?.focus();
  }

  addLink(parent, className, place) {
    return Object.assign(element("a", className, parent), { href: `?${this.query(place)}`, place });
  }

  siteAddress(fields) {
    return new URL(`${this.host.site}index.html?${queryOf({ ...fields, lang: this.contents.language })}`, location.href).href;
  }

  addSiteLink(parent, text, fields) {
    Object.assign(worded("a", "bl-quiet", parent, text), { href: this.siteAddress(fields), target: "_blank" });
  }

  addNextLink(parent, page) {
    const next = this.pages[this.pages.indexOf(page) + 1];
    if (next) this.addLink(parent, "bl-primary bl-next-lesson", { lesson: next.name }).textContent = `${this.say("next_lesson", next)} →`;
  }

  // The app opens the run of any position. The static site has a replay of the run on which a lesson ends.
  addRunButton(parent, page, step, isEnding) {
    if (this.host.openRun) {
      const open = () => this.host.openRun({ lesson: page.name, step: step.number, moves: step.moves });
      pushButton(isEnding ? "bl-open-run" : "bl-open-run bl-quiet", parent, this.say("open"), open);
    } else if (isEnding) {
      worded("a", "bl-open-run", parent, this.say("replay")).href = `${this.host.site}${this.contents.language}/${page.file}/replay.html`;
    }
  }

  addEmbedButton(parent, page, step) {
    if (this.only === "picture") return this.addSiteLink(parent, `Boostlab · ${page.title}`, { lesson: page.name, step: step.number });
    if (this.host.openRun) return;
    pushButton("bl-quiet bl-embed", parent, this.say("embed"), () => {
      const body = this.openDialog("bl-popup", this.say("embed"));
      const src = this.siteAddress({ lesson: page.name, step: step.number, moves: step.moves, only: "picture" });
      const frame = document.createElement("iframe");
      for (const [name, value] of Object.entries({ src, title: page.title, width: "100%", height: 600, style: "border: 0" })) frame.setAttribute(name, value);
      worded("p", "", body, this.say("embed_about"));
      Object.assign(element("textarea", "", body), { value: frame.outerHTML, readOnly: true, rows: 4, ariaLabel: this.say("embed") }).select();
    });
  }

  onClick(event) {
    const link = event.target.closest("a");
    const number = link?.dataset.lesson;
    // A teacher's lesson may have taken the number that one of the course's own means.
    const meant = this.page?.bundled && this.pages.find((page) => page.bundled && page.number === number);
    const place = link?.place ?? (number && { lesson: meant?.name ?? number });
    if (!place || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    this.visit(place);
  }

  // Past either end of a lesson lies its neighbour, unless a running order has something else to show.
  step(by) {
    const { view } = this;
    if (by > 0 && view?.revealsOnPress()) return;
    const [from, to] = view ? [view.number, view.number + by] : [1, 1];
    const ended = !view || to < 1 || to > view.count;
    if (!dispatchEvent(new CustomEvent("boostlab-step", { cancelable: true, detail: { by, from, to, ended } }))) return;
    if (!ended) return view.go(to);
    const neighbour = this.pages[this.pages.indexOf(this.page) + by];
    if (neighbour) this.visit({ lesson: neighbour.name, step: by < 0 && view ? Number.MAX_SAFE_INTEGER : 1 });
  }

  // A clicker's keys always step in a lecture. Elsewhere they scroll, and a control keeps its arrows.
  onKey(event) {
    const { key, target, altKey, ctrlKey, metaKey, shiftKey } = event;
    if (altKey || ctrlKey || metaKey || shiftKey || !this.page || this.only || this.root.querySelector("dialog") || this.root.ariaBusy === "true") return;
    if (key === "Escape" && this.presenting) return this.host.present(false);
    const isTaken = key?.startsWith("Page") ? !this.presenting : target.matches?.("input, textarea, select, .bl-box, [role=radio]");
    if (!STEP_KEYS[key] || isTaken || !(this.view || this.presenting)) return;
    event.preventDefault();
    event.stopPropagation();
    this.step(STEP_KEYS[key]);
  }

  stop() {
    this.listening.abort();
    this.view?.close();
    this.root.remove();
  }
}
