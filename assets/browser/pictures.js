// Drawing charts, trees and formulas into a box. Used by the pages and by the offline replay.

const INK = "rgb(31, 36, 48)"; // pictures.css turns text of this colour into the theme's own
const CHART_CONFIG = { displayModeBar: false, displaylogo: false, showSendToCloud: false, doubleClick: false };

// A fetch that fails is tried again, ever less often, and the charts that wait for it are then drawn.
function plotlyLoaded() {
  return (window.plotlyLoading ??= new Promise((onload) => {
    const load = (pause) => {
      const script = Object.assign(document.createElement("script"), { src: `${ROUTES}/plotly.min.js`, onload });
      script.onerror = () => {
        script.remove();
        setTimeout(load, pause, Math.min(2 * pause, 8000));
      };
      document.head.append(script);
    };
    load(500);
  }));
}

function element(tag, className, parent) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

const sizeOf = (box) => `${box.clientWidth}x${box.clientHeight}`;

// Whatever draws into a box records that box's `size`, so only a real change redraws it.
function onResize(box, redraw) {
  new ResizeObserver(() => {
    if (box.size !== sizeOf(box) && box.clientWidth) redraw();
  }).observe(box);
}

// Anything with a data-open attribute reports it, by mouse or keyboard.
function onOpen(root, open) {
  const report = (event) => {
    const target = event.target.closest("[data-open]");
    if (!target || (event.key && event.key !== "Enter")) return;
    event.preventDefault();
    open(JSON.parse(target.getAttribute("data-open")));
  };
  root.onclick = root.onkeydown = report;
}

// `figure` may be a function, for a chart that depends on the size of its box.
async function drawChart(box, figure, open) {
  Object.assign(box, { figure, open });
  if (!window.Plotly) await plotlyLoaded();
  const fresh = !box.plot;
  if (fresh) {
    box.plot = element("div", "bl-chart", box);
    onResize(box, () => drawChart(box, box.figure, box.open));
  }
  const style = getComputedStyle(box);
  const size = parseFloat(style.fontSize) * 0.86;
  const { data, layout } = structuredClone(box.figure.data ? box.figure : box.figure()); // plotly writes into what it is given
  for (const side of "lrtb") if (layout.margin?.[side]) layout.margin[side] *= Math.max(1, size / 12.1);
  const paper = { paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)" };
  const dimensions = { width: Math.max(box.clientWidth, 80), height: Math.max(box.clientHeight, 80) };
  box.size = sizeOf(box);
  const font = { color: INK, family: style.fontFamily, size, ...layout.font };
  for (const name in layout) {
    if (/^[xy]axis/.test(name) && layout[name].title?.text) layout[name].title.font ??= { size };
  }
  Plotly.react(box.plot, data, { ...paper, ...layout, ...dimensions, font }, CHART_CONFIG);
  if (fresh) {
    const opener = (event) => event.points.find((point) => point.data.meta?.opens);
    box.plot.on("plotly_click", (event) => {
      const point = opener(event);
      if (point) box.open?.({ [point.data.meta.opens]: point.customdata ?? [point.x, point.y] });
    });
    box.plot.on("plotly_hover", (event) => box.classList.toggle("bl-opens", !!(box.open && opener(event))));
    box.plot.on("plotly_unhover", () => box.classList.remove("bl-opens"));
  }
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
