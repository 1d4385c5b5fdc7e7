// Showing a tree in a box, as far as it has grown. The drawing comes from xgb_viz/trees/tree_markup.py.
// Needs pictures.js and tree_motion.js.

const [READABLE, READABLE_FROM_AFAR, CLOSE_UP, LARGEST] = [0.66, 0.92, 1, 1.8]; // scales, at the usual size of text
const TREE_PADDING = 4;

const nodeOf = (svg, id) => svg.querySelector(`.node[data-node="${id}"]`);
const boxOf = (node) => node.dataset.box.split(" ").map(Number);

// One drawing serves many steps, and `states` says what each node shows at this one.
// A tree that `sprouts` follows a step with no tree, so it grows from a root that is yet to be split.
function drawGrowth(box, svg, { states, badges, lit, focus }, sprouts) {
  const before = { tree: box.drawing?.dataset.tree, states: box.states };
  drawTree(box, svg, focus, (tree) => {
    for (const badge of tree.querySelectorAll(".badge")) badge.remove();
    for (const group of tree.querySelectorAll("[data-node]")) {
      const node = group.dataset.node;
      const isNode = group.classList.contains("node");
      group.dataset.state = states[node] ?? "absent";
      group.toggleAttribute("data-lit", lit.includes(+node) && (isNode || lit.length > 1));
      if (isNode && badges[node]) addBadge(group, badges[node]);
    }
  });
  box.states = states;
  if (sprouts) animateGrowth(box.drawing, { [focus]: "undecided" }, states);
  else if (before.states && before.tree === box.drawing.dataset.tree) animateGrowth(box.drawing, before.states, states);
}

// It takes the place of the lines that an undecided node does not show yet.
function addBadge(node, textContent) {
  const lines = [...node.querySelectorAll("text:is(.test, .value, .weight, .gone, .title)")];
  if (!lines.length) return;
  const badge = node.appendChild(Object.assign(lines[0].cloneNode(), { textContent }));
  const heights = lines.map((line) => +line.getAttribute("y")).filter((y) => Math.abs(y - lines[0].getAttribute("y")) < 40);
  badge.removeAttribute("data-open");
  badge.setAttribute("class", "badge");
  badge.setAttribute("y", (Math.min(...heights) + Math.max(...heights)) / 2);
}

// A tree that can be zoomed and panned. Within an element that `offersTreeStyles`, it has a choice of style.
function drawTree(box, svg, focus = 0, decorate) {
  if (!box.canvas) makeZoomable(box);
  for (const animation of box.getAnimations({ subtree: true })) animation.finish();
  const [old, oldView, oldFocus] = [box.drawing, box.view, box.focused];
  if (box.svg !== svg) {
    box.canvas.innerHTML = box.svg = svg;
    box.drawing = box.canvas.firstElementChild;
    box.moved = false;
    fillTreeBar(box);
  }
  decorate?.(box.drawing);
  if (box.focused !== focus) box.moved = false;
  box.focused = focus;
  if (box.moved) return;
  fitTree(box, false);
  if (oldView && old?.dataset.tree === box.drawing.dataset.tree) glideFrom(box, old, oldView, [focus, oldFocus]);
}

function offersTreeStyles(parent, choose) {
  if (!parent.hasAttribute("data-tree-styles")) parent.addEventListener("treestyle", ({ detail }) => parent.chooseStyle(detail));
  parent.toggleAttribute("data-tree-styles", true);
  parent.chooseStyle = choose;
}

// The legend leaves the drawing for a bar below it, where it stays in view.
function fillTreeBar(box) {
  const { drawing } = box;
  const words = JSON.parse(drawing.dataset.words);
  const keys = [...drawing.querySelectorAll(".key")].map((key) => {
    const entry = document.createElement("span");
    const text = key.removeChild(key.lastElementChild).textContent;
    entry.innerHTML = `<svg viewBox="0 0 12 12">${key.innerHTML}</svg>`;
    entry.append(text);
    key.remove();
    return entry;
  });
  box.querySelector(".bl-tree-key").replaceChildren(...keys);
  for (const button of box.querySelectorAll(".bl-zoom button")) button.title = button.ariaLabel = words[button.name];
  const styles = box.querySelector(".bl-zoom select");
  for (const option of styles.options) option.textContent = words[`style_${option.value}`];
  Object.assign(styles, { title: words.tree_style, ariaLabel: words.tree_style, value: drawing.dataset.style, hidden: !box.closest("[data-tree-styles]") });
}

function boundsOf(nodes) {
  const boxes = nodes.map(boxOf);
  const [left, top] = [0, 1].map((i) => Math.min(...boxes.map((box) => box[i])) - TREE_PADDING);
  const [right, bottom] = [0, 1].map((i) => Math.max(...boxes.map((box) => box[i] + box[i + 2])) + TREE_PADDING);
  return { left, top, width: right - left, height: bottom - top };
}

// All that has grown, if it can then be read. Otherwise as much around the node in focus as can.
function fitTree(box, whole) {
  const { drawing, canvas } = box;
  if (!drawing || !canvas.clientWidth) return;
  canvas.size = sizeOf(canvas);
  const [across, down] = [canvas.clientWidth, canvas.clientHeight];
  const textScale = parseFloat(getComputedStyle(box).fontSize) / 14;
  const readable = (box.closest(".bl-presenting") ? READABLE_FROM_AFAR : READABLE) * textScale;
  const scaleFor = ({ width, height }) => Math.min(across / width, down / height);
  const shown = [...drawing.querySelectorAll('.node:not([data-state="absent"])')];
  const among = (ids) => shown.filter((node) => ids.includes(node.dataset.node));
  const all = boundsOf(shown);

  const focus = among([String(box.focused)])[0]?.dataset.node ?? shown[0].dataset.node;
  const family = (id) => [id, ...[...drawing.querySelectorAll(`.edge[data-parent="${id}"]`)].map((edge) => edge.dataset.node)];
  const parent = drawing.querySelector(`.edge[data-node="${focus}"]`)?.dataset.parent ?? focus;
  const lit = [...drawing.querySelectorAll(".node[data-lit]")].map((node) => node.dataset.node);
  const wishes = [[...lit, ...family(parent), ...family(focus)], [...lit, ...family(focus)], [parent, ...family(focus)], family(focus)];
  const near = wishes.map((ids) => boundsOf(among(ids)));
  const wanted = whole ? all : ([all, ...near].find((bounds) => scaleFor(bounds) >= readable) ?? near.at(-1));
  const fullWidth = across / all.width >= readable ? across / all.width : Infinity;
  const scale = Math.min(scaleFor(wanted), fullWidth, (wanted === all ? LARGEST : CLOSE_UP) * textScale);

  // Centred on what is wanted, but with no empty room on a side while the tree runs off the other.
  const offset = (room, start, length) => {
    const centred = (bounds) => room / 2 - (bounds[start] + bounds[length] / 2) * scale;
    if (all[length] * scale <= room + 1) return centred(all);
    return Math.min(-all[start] * scale, Math.max(room - (all[start] + all[length]) * scale, centred(wanted)));
  };
  viewTree(box, { x: offset(across, "left", "width"), y: offset(down, "top", "height"), scale });
}

function viewTree(box, view) {
  const { width, height } = box.drawing.viewBox.baseVal;
  box.view = view;
  box.drawing.style.cssText = `left:${view.x}px;top:${view.y}px;width:${width * view.scale}px;height:${height * view.scale}px`;
}

function makeZoomable(box) {
  box.classList.add("bl-zoomable");
  const canvas = (box.canvas = element("div", "bl-canvas", box));
  const move = (view) => {
    box.moved = true;
    viewTree(box, { ...box.view, ...view });
  };
  const zoom = (by, atX = canvas.clientWidth / 2, atY = canvas.clientHeight / 2) => {
    const { x, y, scale } = box.view;
    by = Math.min(Math.max(scale * by, 0.02), 6) / scale;
    move({ x: atX - (atX - x) * by, y: atY - (atY - y) * by, scale: scale * by });
  };
  const bar = element("div", "bl-tree-bar", box);
  element("div", "bl-tree-key", bar);
  const buttons = element("div", "bl-zoom", bar);
  const styles = element("select", "", buttons);
  for (const style of ["data", "numbers", "plain"]) styles.add(new Option("", style));
  styles.oninput = (event) => {
    event.stopPropagation();
    box.dispatchEvent(new CustomEvent("treestyle", { detail: styles.value, bubbles: true }));
  };
  const zooms = [["zoom_in", "+", () => zoom(1.3)], ["zoom_out", "−", () => zoom(1 / 1.3)], ["zoom_fit", "□", () => fitTree(box, true)]];
  for (const [name, textContent, onclick] of zooms) Object.assign(element("button", "", buttons), { name, textContent, onclick });

  canvas.onwheel = (event) => {
    if (!event.ctrlKey && !box.closest(".bl-stage")) return; // elsewhere the wheel scrolls the page
    event.preventDefault();
    const { left, top } = canvas.getBoundingClientRect();
    zoom(Math.exp(-event.deltaY / 400), event.clientX - left, event.clientY - top);
  };
  canvas.onpointerdown = (down) => {
    const { x, y } = box.view;
    canvas.onpointermove = (event) => {
      const [across, along] = [event.clientX - down.clientX, event.clientY - down.clientY];
      if (!event.buttons || Math.hypot(across, along) < 4) return;
      canvas.setPointerCapture(event.pointerId); // so that the drag does not end in a click on a node
      move({ x: x + across, y: y + along });
    };
  };
  canvas.onpointerup = () => (canvas.onpointermove = null);
  canvas.addEventListener("focusin", (event) => {
    if (event.target.matches(":focus-visible")) drawTree(box, box.svg, event.target.dataset.node);
  });
  onResize(canvas, () => fitTree(box, false));
}
