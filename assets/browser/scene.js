// Drawing one scene into the stage's panels. A panel whose content has not changed is left alone.

function setMarkup(box, markup) {
  if (box.markup === markup) return false;
  const focused = box.contains(document.activeElement) && [...box.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  box.innerHTML = box.markup = markup;
  if (focused !== false) box.querySelectorAll(FOCUSABLE)[focused]?.focus({ preventScroll: true });
  return true;
}
const FOCUSABLE = "button, select, input, [tabindex]";

function drawPanel(panel, content, parts, open) {
  const state = JSON.stringify(content);
  if (panel.state === state) return;
  panel.state = state;
  panel.hidden = !content;
  if (!content) return;
  const part = (value) => parts.get(value.part);
  const kind = content.svg ? "tree" : content.data ? "chart" : "markup";
  const bodies = [...panel.querySelectorAll(".bl-body")];
  for (const body of bodies) body.hidden = body.dataset.kind !== kind;
  const body = bodies.find((each) => !each.hidden);
  setMarkup(panel.querySelector(".bl-title"), content.title);
  setMarkup(panel.querySelector(".bl-key"), content.key ?? "");
  panel.querySelector(".bl-lines").hidden = true;
  panel.style.setProperty("--tall", `${content.tall ?? 99}em`);

  if (kind === "tree") return drawGrowth(body, part(content.svg), content);
  if (kind === "markup") {
    if (setMarkup(body, part(content.markup))) {
      const chosen = body.querySelector(".chosen");
      const [top, room] = [chosen?.offsetTop ?? 0, body.clientHeight];
      if (top < body.scrollTop || top > body.scrollTop + room - 50) body.scrollTop = top - room / 2;
    }
    return;
  }
  const figure = { data: content.data.map(part), layout: part(content.layout) };
  body.onwheel = null;
  return content.lines ? drawLines(panel, body, figure, content, open) : drawChart(body, figure, open);
}

// A chart with a line for each feature shows as many as can be read. The wheel and two buttons reach the rest.
function drawLines(panel, body, figure, { lines, line }, open) {
  const buttons = panel.querySelector(".bl-lines");
  const fitting = () => Math.max(1, Math.floor((body.clientHeight - 26) / (parseFloat(getComputedStyle(body).fontSize) * 1.2)));
  const limited = (first) => Math.max(0, Math.min(first, lines - fitting()));
  let first = limited(line < fitting() ? 0 : line - Math.floor(fitting() / 2));
  const windowed = () => {
    const last = Math.min((first = limited(first)) + fitting(), lines);
    buttons.hidden = last - first === lines;
    buttons.querySelector("span").textContent = `${first + 1}–${last} / ${lines}`;
    const yaxis = { ...figure.layout.yaxis, range: [last - 0.5, first - 0.5] };
    return { data: figure.data, layout: { ...figure.layout, yaxis } };
  };
  const scroll = (by) => {
    first += by;
    drawChart(body, windowed, open);
  };
  const [up, down] = buttons.querySelectorAll("button");
  up.onclick = () => scroll(-fitting());
  down.onclick = () => scroll(fitting());
  body.onwheel = (event) => {
    if (buttons.hidden) return;
    event.preventDefault();
    scroll(2 * Math.sign(event.deltaY));
  };
  return drawChart(body, windowed, open);
}

async function drawScene(root, scene, parts, text, open) {
  const find = (name) => root.querySelector(`.bl-${name}`);
  root.classList.toggle("bl-asking", !!scene.question);
  setMarkup(find("round"), scene.round);
  setMarkup(find("stages"), scene.stages);
  setMarkup(find("sentence"), `<span>${scene.sentence}</span>`);
  const changed = [setMarkup(find("question"), scene.question ?? ""), setMarkup(find("working"), scene.lines)];
  if (changed.includes(true)) fitFormula(find("formula .bl-body"));
  find("formula .bl-title").textContent = text[`control.${scene.question ? "question" : scene.opened ? "opened" : "formula"}`];
  find("close").hidden = !scene.opened;
  find("lower").hidden = !scene.panels.lower; // first, since it sets the size of the panel above
  find("pair").classList.toggle("bl-paired", !!scene.panels.lower);
  await Promise.all(Object.entries(scene.panels).map(([name, content]) => drawPanel(find(name), content, parts, open)));
  markRows(find("fit"), scene.marked);
}

// The rows of a node stand out by their class alone, so that the fit need not be drawn again.
function markRows(panel, rows) {
  const marked = new Set(rows);
  for (const point of panel.querySelectorAll(".point")) {
    const isMarked = marked.has(point.__data__.data);
    point.classList.toggle("unmarked", !!rows && !isMarked);
    point.classList.toggle("ringed", isMarked && marked.size <= MOST_RINGS);
  }
}
const MOST_RINGS = 20;

// A long formula is set a little smaller before it is left to scroll.
function fitFormula(box) {
  for (const size of [1.3, 1.14, 1.02, 0.92]) {
    box.style.fontSize = `${size}em`;
    if (box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth) break;
  }
}
