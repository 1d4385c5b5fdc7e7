// A chart on the stage, drawn as one SVG. It reads the part of plotly's JSON that scenes use, many times faster
// than plotly.js does, and it can move. plot_marks.js and plot_axes.js read that part.
//
// A mark's `meta.from` holds the x, y or z that it moves from. A shape named "cut" sweeps along the x axis
// and returns to its place; where the layout's `meta.traced` is set, the marks appear behind it.

const REACH = 18; // pixels, within which the pointer finds a dot
const SWEEP = 0.68; // the share of the motion that the cut spends on its way out
let plotCount = 0;

// `figure` may be a function, for a chart that depends on the size of its box.
function drawPlot(box, figure, open, { moving = false, room = roomOf(box) } = {}) {
  if (!box.plot) makePlot(box);
  box.halt?.();
  Object.assign(box, { figure, open, size: `${room.width}x${room.height}` });
  const { data, layout } = (box.shown = figure.data ? figure : figure(room));
  const frame = (box.frame = plotFrame(box.shown, Math.max(room.width, 120), Math.max(room.height, 80), room.font));
  const { left, right, top, bottom } = frame;
  const id = `bl-plot-${box.number}`;
  const ordered = [...data].sort((a, b) => (a.zorder ?? 0) - (b.zorder ?? 0));
  const marks = (shown) => shown.map((mark) => markMarkup(mark, shown, frame, `clip-path="url(#${id})"`)).join("");
  const laidOver = [...(layout.shapes ?? []).map((shape) => shapeMarkup(shape, frame)), ...(layout.annotations ?? []).map((note) => noteMarkup(note, frame))];
  const travels = moving && data.some((mark) => mark.meta?.from);
  box.plot.innerHTML =
    `<svg class="bl-plot" xmlns="http://www.w3.org/2000/svg" width="${room.width}" height="${room.height}" ` +
    `viewBox="0 0 ${room.width} ${room.height}" font-size="${px(room.font.size)}" fill="currentColor" role="img">` +
    `<clipPath id="${id}"><path d="${boxOutline(left, top, right, bottom)}"/></clipPath>` +
    `<clipPath id="${id}-traced"><rect height="${room.height}"/></clipPath>` +
    `${frame.markup}<g class="marks">${travels ? "" : marks(ordered)}</g>${laidOver.join("")}</svg>`;
  box.plot.firstChild.ariaLabel = box.parentElement.querySelector(".bl-title")?.textContent ?? "";

  const [layer, cut] = [box.plot.querySelector(".marks"), moving && layout.shapes?.find((shape) => shape.name === "cut")];
  if (travels) box.halt = inMotion((time) => (layer.innerHTML = marks(ordered.map((mark) => onItsWay(mark, eased(time))))));
  else if (cut) box.halt = inMotion(sweeping(box.plot, cut, frame, layout.meta?.traced && `url(#${id}-traced)`));
}

// Measured apart from the drawing, so that all panels can be measured before any is drawn.
function roomOf(box) {
  const { fontSize, fontFamily } = getComputedStyle(box);
  return { width: box.clientWidth, height: box.clientHeight, font: { size: parseFloat(fontSize) * 0.93, family: fontFamily } };
}

function onItsWay(mark, share) {
  if (!mark.meta?.from || share === 1) return mark;
  const between = (from, to) => (Array.isArray(to) ? to.map((each, i) => between(from[i], each)) : to === null ? null : from + (to - from) * share);
  return { ...mark, ...Object.fromEntries(Object.entries(mark.meta.from).map(([name, from]) => [name, between(from, mark[name])])) };
}

function sweeping(plot, cut, { left, right, top, bottom, x, y }, tracing) {
  const [line, layer, window] = [".cut", ".marks", "clipPath rect"].map((name) => plot.querySelector(name));
  const upright = cut.x0 === cut.x1;
  const [from, to, home] = upright ? [left, right, x(cut.x0)] : [bottom, top, y(cut.y0)];
  return (time) => {
    const out = time < SWEEP;
    const place = out ? from + ((to - from) * time) / SWEEP : to + (home - to) * eased((time - SWEEP) / (1 - SWEEP));
    line.setAttribute("transform", upright ? `translate(${px(place - home)} 0)` : `translate(0 ${px(place - home)})`);
    if (!tracing) return;
    window.setAttribute("width", px(place));
    layer.setAttribute("clip-path", out ? tracing : "none");
  };
}

function makePlot(box) {
  Object.assign(box, { plot: element("div", "bl-chart", box), number: plotCount++ });
  onResize(box, () => drawPlot(box, box.figure, box.open));
  const found = (event) => {
    const { left, top } = box.getBoundingClientRect();
    return pointAt(box.shown.data, box.frame, event.clientX - left, event.clientY - top);
  };
  box.plot.onpointermove = (event) => {
    const point = found(event);
    box.classList.toggle("bl-opens", !!(box.open && point?.action));
    if (point?.text) showTip(box, point.text, { left: event.clientX, width: 0, top: event.clientY - 8, bottom: event.clientY + 16 });
    else hideTip();
  };
  box.plot.onpointerleave = hideTip;
  box.plot.onclick = (event) => {
    const action = found(event)?.action;
    if (action) box.open?.(action);
  };
}

// The cell, bar or dot under the pointer: its figures, and what a click on it sends.
function pointAt(data, whole, across, up) {
  let nearest = { distance: REACH };
  for (const mark of data.filter((each) => each.hoverinfo !== "skip")) {
    const frame = frameOf(mark, whole);
    const sends = (value) => mark.meta?.opens && { [mark.meta.opens]: value };
    if (mark.type === "heatmap") {
      const [i, j] = [Math.round(frame.x.back(across)), Math.round(frame.y.back(up))];
      if (up < frame.top || up > frame.bottom || (mark.z[j]?.[i] ?? null) === null) continue;
      return { text: mark.text[j][i], action: sends(mark.customdata[j][i]) };
    }
    const boxes = mark.type === "bar" && barBoxes(mark, frame, barsBeside(mark, data));
    const outside = (place, a, b) => Math.max(0, Math.min(a, b) - place, place - Math.max(a, b));
    mark.x.forEach((value, i) => {
      if (value === null || mark.y[i] === null) return;
      const [x0, y0, x1, y1] = boxes ? boxes[i] : [frame.x(value), frame.y(mark.y[i]), frame.x(value), frame.y(mark.y[i])];
      // What opens wins over what only lies on top of it.
      const distance = Math.hypot(outside(across, x0, x1), outside(up, y0, y1)) + (mark.meta?.opens ? 0 : 1);
      if (distance > nearest.distance) return;
      const told = ["x", "y"].filter((name) => mark.hoverinfo.split("+").includes(name));
      nearest = { distance, text: told.map((name) => figureText(mark[name][i])).join(", "), action: sends(mark.customdata?.[i]) };
    });
  }
  return nearest;
}
