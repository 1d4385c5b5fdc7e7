// Drawing charts and formulas into a box. Used by the pages and by the offline replay.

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
  if (!window.Plotly) {
    box.classList.add("bl-loading");
    await plotlyLoaded();
  }
  box.classList.remove("bl-loading");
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
