// The list of lessons by part, each with how far the reader has come, and the tables for reference.

const STATUS_SIGNS = { right: "✓", tried: "◐", read: "●", new: "○" };

function addContents(parent, player) {
  const { say, progress } = player;
  const list = Object.assign(element("nav", "bl-contents", parent), { ariaLabel: say("contents") });
  for (const part of new Set(player.pages.map((page) => page.part))) {
    const section = element("section", "", list);
    worded("h3", "", section, say(`part.${part}`));
    for (const page of player.pages.filter((each) => each.part === part)) {
      const link = player.addLink(section, "", { lesson: page.name });
      if (page === player.page) link.ariaCurrent = "page";
      worded("i", "", link, page.position ?? "");
      worded("span", "", link, page.title);
      if (!page.position) continue;
      const { status, right, questions } = progress.status(page);
      link.dataset.status = status;
      if (status === "tried") worded("small", "", link, `${right}/${questions}`);
      Object.assign(worded("b", status, link, STATUS_SIGNS[status]), { role: "img", ariaLabel: say(`status.${status}`), title: say(`status.${status}`) });
    }
  }
  const foot = element("footer", "bl-contents-foot", parent);
  const key = element("p", "", foot);
  for (const status of ["right", "tried", "read"]) {
    const entry = element("span", "", key);
    worded("b", status, entry, STATUS_SIGNS[status]);
    entry.append(` ${say(`status.${status}`)}`);
  }
  const tools = element("p", "", foot);
  if (player.page?.position) player.addSiteLink(tools, say("print_lesson"), { lesson: player.page.name, only: "notes" });
  player.addSiteLink(tools, say("print_course"), { only: "notes" });
  pushButton("bl-quiet", tools, say("clear"), () => {
    if (!confirm(say("clear_ask"))) return;
    progress.clear();
    player.show(player.place());
  });
}

// On a narrow screen each line of a table becomes a card, whose cells repeat their column's name.
function addReference(parent, page, { about, tables }) {
  const article = element("article", "bl-reference-page", parent);
  worded("h1", "", article, page.title).tabIndex = -1;
  worded("p", "bl-goal", article, about);
  filled("div", "", article, tables);
  for (const cell of article.querySelectorAll("tbody td")) cell.dataset.column = cell.closest("table").tHead?.rows[0].cells[cell.cellIndex].textContent;
  return article;
}
