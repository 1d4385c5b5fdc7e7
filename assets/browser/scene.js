// Drawing one scene into the stage's panels. A panel whose content has not changed is left alone.

function setMarkup(box, markup) {
  if (box.markup === markup) return false;
  const focused = box.contains(document.activeElement) && [...box.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  box.innerHTML = box.markup = markup;
  if (focused !== false) box.querySelectorAll(FOCUSABLE)[focused]?.focus({ preventScroll: true });
  return true;
}
const FOCUSABLE = "button, select, input, [tabindex]";

// Writes a panel's markup. What depends on its size is left to the function that it returns.
function fillPanel(panel, content, { parts, open, symbols, moving }) {
  const state = JSON.stringify(content);
  if (panel.state === state) return;
  const hadTree = !panel.hidden && panel.dataset.kind === "tree";
  panel.state = state;
  panel.hidden = !content;
  if (!content) return;
  const part = (value) => parts.get(value.part);
  const kind = (panel.dataset.kind = content.svg ? "tree" : content.data ? "chart" : "markup");
  const bodies = [...panel.querySelectorAll(".bl-body")];
  for (const body of bodies) body.hidden = body.dataset.kind !== kind;
  const body = bodies.find((each) => !each.hidden);
  setMarkup(panel.querySelector(".bl-title"), content.title);
  setMarkup(panel.querySelector(".bl-key"), content.key ?? "");
  panel.querySelector(".bl-lines").hidden = true;

  if (kind === "tree") return () => () => drawGrowth(body, part(content.svg), content, moving && !hadTree);
  if (kind === "markup") {
    if (setMarkup(body, part(content.markup))) markSymbols(body, symbols);
    return () => {
      const [top, room] = [body.querySelector(".chosen")?.offsetTop ?? 0, body.clientHeight];
      if (top >= body.scrollTop && top <= body.scrollTop + room - 50) return;
      // To the start of a row, so that none is cut in half by the table's head.
      const first = [...body.querySelectorAll("tbody tr")].find((row) => row.offsetTop >= top - room / 3);
      body.scrollTop = first ? first.offsetTop - body.querySelector("thead").offsetHeight : 0;
    };
  }
  const figure = { data: content.data.map(part), layout: part(content.layout) };
  body.onwheel = null;
  return () => {
    const room = roomOf(body);
    return () => drawPlot(body, content.lines ? windowed(panel, body, figure, content) : figure, open, { moving, room });
  };
}

// A chart with a line for each feature shows as many as can be read. The wheel and two buttons reach the rest.
function windowed(panel, body, figure, { lines, line }) {
  const buttons = panel.querySelector(".bl-lines");
  let first, fitting;
  const scroll = (by) => {
    first += by;
    drawPlot(body, body.figure, body.open);
  };
  const [up, down] = buttons.querySelectorAll("button");
  up.onclick = () => scroll(-fitting);
  down.onclick = () => scroll(fitting);
  body.onwheel = (event) => {
    if (buttons.hidden) return;
    event.preventDefault();
    scroll(2 * Math.sign(event.deltaY));
  };
  return ({ height, font }) => {
    fitting = Math.min(lines, Math.max(1, Math.floor((height - 2.6 * font.size) / (font.size * 1.3))));
    first = Math.max(0, Math.min(first ?? (line < fitting ? 0 : line - Math.floor(fitting / 2)), lines - fitting));
    buttons.hidden = fitting === lines;
    buttons.querySelector("span").textContent = `${first + 1}–${first + fitting} / ${lines}`;
    const yaxis = { ...figure.layout.yaxis, range: [first + fitting - 0.5, first - 0.5] };
    return { data: figure.data, layout: { ...figure.layout, yaxis } };
  };
}

// All markup is written, then all panels are measured, then all are drawn, so that the page is laid out once.
// `how` has the scene's `parts`, the run's `text` and `symbols`, `open` for clicks, and whether it is `moving`.
function drawScene(root, scene, how) {
  const find = (name) => root.querySelector(`.bl-${name}`);
  const write = (name, markup) => setMarkup(find(name), markup) && (markSymbols(find(name), how.symbols), true);
  root.classList.toggle("bl-asking", !!scene.question);
  root.classList.toggle("bl-with-tree", !!scene.panels.main?.svg);
  root.classList.toggle("bl-many-features", scene.panels.upper?.lines > 1);
  root.dataset.layout = scene.layout;
  find("panels").style.setProperty("--tall", `${scene.panels.upper?.tall ?? 99}em`);
  setMarkup(find("round"), scene.round);
  setMarkup(find("stages"), scene.stages);
  const told = [write("why", scene.why), write("sentence", scene.sentence)];
  const worked = [write("question", scene.question ?? ""), write("working", scene.lines)];
  const heading = scene.question ? "question" : scene.opened ? "opened" : scene.hides_answers ? "rule" : "formula";
  setMarkup(find("formula .bl-title"), how.text[`control.${heading}`]);
  find("close").hidden = !scene.opened;
  const filled = Object.entries(scene.panels).map(([name, content]) => fillPanel(find(name), content, how));
  if (told.includes(true)) fitText(find("telling"));
  if (worked.includes(true)) fitText(find("formula .bl-body"));
  const measured = filled.map((measure) => measure?.());
  root.strip.show(scene.ensemble, how.parts, how.moving);
  for (const draw of measured.reverse()) draw?.(); // the tree comes last, since it measures itself
}

// Long text is set a little smaller before it is left to scroll. The style sheet has each box's sizes.
function fitText(box) {
  for (const squeeze of "0123") {
    if (box.dataset.squeeze !== squeeze) box.dataset.squeeze = squeeze;
    if (box.scrollHeight <= box.clientHeight + 1 && box.scrollWidth <= box.clientWidth) break;
  }
}
