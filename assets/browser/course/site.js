// The player as a site of its own: a front page, lecture notes, and a switch of language.

async function addHome(parent) {
  const { opening, resume } = await player.data.load("opening");
  const front = filled("div", "", parent, opening);
  const [last, start] = [player.lastPlace(), front.querySelector("[data-way=learn]")];
  start.place = last ?? { lesson: player.pages[0].name };
  start.href = `?${player.query(start.place)}`;
  if (last) [start.firstChild.textContent, start.lastChild.textContent] = [resume, player.pageNamed(last.lesson).title];
  playOpening(front.firstElementChild);
  addContents(element("div", "bl-home", parent), player);
}

// The notes of one lesson are already on the page. With no lesson named, all of them follow one another.
async function addNotes(parent) {
  for (const page of player.pages.filter(({ name }) => name !== "parameters")) {
    const content = await player.data.load(page.file);
    if (content.tables) addReference(parent, page, content);
    else if (!content.fault) notes.push(new LessonView(parent, player, page, content, "notes"));
  }
}

// A chart that has not been scrolled to would print empty, so all are drawn before printing is offered.
async function offerPrinting() {
  const bar = element("div", "bl-print-bar", player.main);
  player.main.prepend(bar);
  const status = Object.assign(worded("span", "", bar, player.say("notes_waiting")), { role: "status" });
  const button = Object.assign(pushButton("bl-primary", bar, player.say("print"), () => print()), { disabled: true });
  for (const view of player.view ? [player.view] : notes) {
    for (const figure of view.figures.values()) await view.wake(figure.root);
    await new Promise((resolve) => setTimeout(resolve));
  }
  [status.textContent, button.disabled] = [player.say("notes_ready"), false];
}

function settingsInAddress() {
  const fields = new URLSearchParams(location.search);
  const language = (fields.get("lang") ?? navigator.language).toLowerCase().startsWith("zh") ? "zh" : "en";
  return { language, presenting: fields.get("present") === "1", only: ["picture", "notes"].find((name) => name === fields.get("only")) ?? null };
}

const notes = [];
const settings = settingsInAddress();
if (settings.only === "notes") document.querySelector("[name=viewport]").content = "width=1000"; // see site.css
const player = new Player(document.body, {
  site: "",
  addHome: settings.only === "notes" ? addNotes : addHome,
  present: (presenting) => player.start(Object.assign(settings, { presenting })),
  switchLanguage: (language) => player.start(Object.assign(settings, { language }), player.place()),
  shown() {
    document.documentElement.lang = settings.language;
    offerSaving(player.contents.text);
    document.title = [player.page?.title, player.say("site_title")].filter(Boolean).join(" · ");
    return settings.only === "notes" && offerPrinting();
  },
});
player.start(settings, placeIn(location.search));
