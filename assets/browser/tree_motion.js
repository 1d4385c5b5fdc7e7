// How a tree moves from one step to the next. The drawing is already in its new state, and each animation only
// leads up to that, so finishing one early leaves nothing to tidy.

const [GLIDE, PARTING, TRAVEL, FADE] = [420, 260, 480, 300]; // milliseconds
const STAGGER = 140; // between the first row to set out and the last

const treesMove = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

function fadeIn(elements, delay = 0, duration = FADE) {
  for (const each of elements) each.animate([{ opacity: 0, offset: 0 }], { delay, duration, fill: "backwards" });
}

// The view moves from where it was. If the drawing is another, a node that both have is what stays in place.
function glideFrom(box, old, oldView, nodes) {
  const { drawing, view } = box;
  const shared = nodes.find((id) => nodeOf(old, id) && nodeOf(drawing, id));
  if (!treesMove() || shared === undefined) return;
  const [was, is] = [old, drawing].map((svg) => boxOf(nodeOf(svg, shared)));
  const x = oldView.x + (was[0] + was[2] / 2 - is[0] - is[2] / 2) * oldView.scale - view.x;
  const y = oldView.y + (was[1] - is[1]) * oldView.scale - view.y;
  const scale = oldView.scale / view.scale;
  if (Math.hypot(x, y) < 1 && Math.abs(scale - 1) < 0.005) return;
  drawing.animate({ transform: [`translate(${x}px, ${y}px) scale(${scale})`, "none"] }, { duration: GLIDE, easing: "ease-in-out" });
}

function animateGrowth(drawing, before, after) {
  if (!treesMove()) return;
  const changed = (from, to) => Object.keys(after).filter((id) => from.includes(before[id]) && after[id] === to);
  const groups = (ids) => ids.flatMap((id) => [...drawing.querySelectorAll(`[data-node="${id}"]`)]);
  const within = (ids, parts) => groups(ids).flatMap((group) => [...group.querySelectorAll(parts)]);

  const edgesFrom = (id) => [...drawing.querySelectorAll(`.edge[data-parent="${id}"]:not([data-state="absent"])`)];
  const splits = changed(["undecided", "weighed"], "split").filter((id) => edgesFrom(id).length);
  if (splits.length === 1) {
    fadeIn(within(splits, ".along, .test, .gain"), 0, PARTING);
    edgesFrom(splits[0]).forEach((edge) => sendRows(drawing, edge));
  }
  for (const group of groups(changed(["undecided", "split"], "removed"))) {
    group.animate([{ opacity: 1, offset: 0 }], { duration: 2 * FADE, easing: "ease-in" });
  }
  fadeIn(within(changed(["undecided", "pruned"], "leaf"), ".value, .weight"));
}

// Some of a node's rows leave their places in its chart, follow an edge, and settle in the child.
function sendRows(drawing, edge) {
  const [child, course] = [nodeOf(drawing, edge.dataset.node), edge.querySelector(".course")];
  fadeIn([edge, child], PARTING / 2);
  fadeIn(child.querySelectorAll(".gathered, .held"), PARTING + TRAVEL - 60, STAGGER + 60);
  const way = [0, 0.25, 0.5, 0.75, 1].map((share) => course.getPointAtLength(share * course.getTotalLength())).map(({ x, y }) => [x, y]);
  // A tree that does not show its rows sends a few plain dots.
  const plain = drawing.dataset.style === "data" ? [] : Array(5).fill([...way[0], ...way.at(-1)]);
  const rows = edge.dataset.rows?.split(",").map((row) => row.split(" ").map(Number)) ?? plain;
  rows.forEach(([x, y, endX, endY, up], i) => {
    const dot = edge.parentNode.appendChild(document.createElementNS(drawing.namespaceURI, "circle"));
    dot.setAttribute("class", `traveller ${["down", "up"][up] ?? ""}`);
    dot.setAttribute("r", 2.6);
    const frames = [[x, y], ...way, [endX, endY]].map(([x, y]) => ({ transform: `translate(${x}px, ${y}px)`, opacity: 1 }));
    [frames[1].offset, frames.at(-2).offset] = [0.3, 0.72];
    const timing = { delay: PARTING + (STAGGER * i) / rows.length, duration: TRAVEL, easing: "ease-in-out" };
    const animation = dot.animate(frames, timing);
    animation.onfinish = animation.oncancel = () => dot.remove();
  });
}
