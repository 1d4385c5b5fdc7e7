// Showing a tree in a box, as far as it has grown. Needs pictures.js.

// The one drawing of a tree, showing only what has grown so far.
function drawGrowth(box, svg, { states, badges, lit, focus }) {
  drawTree(box, svg, focus, (tree) => {
    for (const badge of tree.querySelectorAll(".badge")) badge.remove();
    for (const group of tree.querySelectorAll("[data-node]")) {
      const node = group.dataset.node;
      const isNode = group.classList.contains("node");
      group.dataset.state = states[node] ?? "absent";
      group.toggleAttribute("data-lit", lit.includes(+node) && (isNode || lit.length > 1));
      const first = isNode && badges[node] && group.querySelector("text");
      if (first) {
        const badge = group.appendChild(first.cloneNode());
        badge.removeAttribute("data-open");
        badge.setAttribute("class", "badge");
        badge.setAttribute("y", +first.getAttribute("y") + 6);
        badge.textContent = badges[node];
      }
    }
  });
}

// A tree that can be zoomed and panned. One too large to read whole is shown around the node in focus.
function drawTree(box, svg, focus = 0, decorate) {
  if (!box.canvas) makeZoomable(box);
  if (box.svg !== svg) {
    box.canvas.innerHTML = box.svg = svg;
    box.moved = false;
    const names = JSON.parse(box.canvas.firstElementChild.dataset.zoom);
    box.querySelectorAll(".bl-zoom button").forEach((button, i) => (button.title = button.ariaLabel = names[i]));
  }
  decorate?.(box.canvas.firstElementChild);
  if (box.focused !== focus) box.moved = false;
  box.focused = focus;
  if (!box.moved) fitTree(box, false);
}

function fitTree(box, whole) {
  const svg = box.canvas.firstElementChild;
  if (!svg?.viewBox || !box.clientWidth) return;
  const { width, height } = svg.viewBox.baseVal;
  box.size = sizeOf(box);
  const textScale = parseFloat(getComputedStyle(box).fontSize) / 14;
  const fits = Math.min(box.clientWidth / width, box.clientHeight / height, 1.55 * textScale);
  const scale = whole || fits >= 0.72 * textScale ? fits : 0.9 * textScale;
  const node = svg.querySelector(`.node[data-node="${box.focused}"]`)?.getBBox();
  const offset = (room, size, wanted) => (size <= room + 1 ? (room - size) / 2 : Math.min(0, Math.max(room - size, wanted)));
  // The node is centred across, and lies just high enough for its children to show.
  const [middle, foot] = node ? [node.x + node.width / 2, height + node.y + 2.7 * node.height] : [width / 2, 0];
  const x = offset(box.clientWidth, width * scale, box.clientWidth / 2 - middle * scale);
  const y = offset(box.clientHeight, height * scale, box.clientHeight - foot * scale);
  viewTree(box, { x, y, scale });
}

function viewTree(box, view) {
  const svg = box.canvas.firstElementChild;
  const { width, height } = svg.viewBox.baseVal;
  box.view = view;
  svg.style.cssText = `left:${view.x}px;top:${view.y}px;width:${width * view.scale}px;height:${height * view.scale}px`;
}

function makeZoomable(box) {
  box.classList.add("bl-zoomable");
  box.canvas = element("div", "bl-canvas", box);
  const move = (view) => {
    box.moved = true;
    viewTree(box, { ...box.view, ...view });
  };
  const zoom = (by, atX = box.clientWidth / 2, atY = box.clientHeight / 2) => {
    const { x, y, scale } = box.view;
    by = Math.min(Math.max(scale * by, 0.02), 6) / scale;
    move({ x: atX - (atX - x) * by, y: atY - (atY - y) * by, scale: scale * by });
  };
  const buttons = element("div", "bl-zoom", box);
  for (const [textContent, onclick] of [["+", () => zoom(1.3)], ["−", () => zoom(1 / 1.3)], ["□", () => fitTree(box, true)]]) {
    Object.assign(element("button", "", buttons), { textContent, onclick });
  }
  box.canvas.onwheel = (event) => {
    if (!event.ctrlKey && !box.closest(".bl-stage")) return; // elsewhere the wheel scrolls the page
    event.preventDefault();
    const { left, top } = box.getBoundingClientRect();
    zoom(Math.exp(-event.deltaY / 400), event.clientX - left, event.clientY - top);
  };
  box.canvas.onpointerdown = (down) => {
    const { x, y } = box.view;
    box.canvas.onpointermove = (event) => {
      const [across, along] = [event.clientX - down.clientX, event.clientY - down.clientY];
      if (!event.buttons || Math.hypot(across, along) < 4) return;
      box.canvas.setPointerCapture(event.pointerId); // so that the drag does not end in a click on a node
      move({ x: x + across, y: y + along });
    };
  };
  box.canvas.onpointerup = () => (box.canvas.onpointermove = null);
  box.canvas.addEventListener("focusin", (event) => {
    if (event.target.matches(":focus-visible")) drawTree(box, box.svg, event.target.dataset.node);
  });
  onResize(box, () => fitTree(box, false));
}
