// The marks of a chart on the stage, as SVG. All that share a style are one path, so a chart has few elements.

const DASHES = { dot: [1.2, 1.6], dash: [3.5, 2.5] };
const corners = (count, radius, turn = 0) =>
  Array.from({ length: count }, (_, i) => [Math.sin, (a) => -Math.cos(a)].map((f) => radius(i) * f(2 * Math.PI * (i / count + turn))));
const CROSS = [[-1, -3], [1, -3], [1, -1], [3, -1], [3, 1], [1, 1], [1, 3], [-1, 3], [-1, 1], [-3, 1], [-3, -1], [-1, -1]];
// Outlines around (0, 0), for a dot of radius 1. Any other symbol is a circle.
const OUTLINES = {
  "triangle-up": corners(3, () => 1.25),
  "triangle-down": corners(3, () => 1.25, 0.5),
  square: corners(4, () => 1.3, 0.125),
  diamond: corners(4, () => 1.3),
  star: corners(10, (i) => (i % 2 ? 0.55 : 1.35)),
  cross: CROSS.map(([x, y]) => [x * 0.4, y * 0.4]),
  x: CROSS.map(([x, y]) => [(x - y) * 0.28, (x + y) * 0.28]),
};

const ofPoint = (value, i) => (Array.isArray(value) ? value[i] : value);

// From a value to its colour. It has few shades, so that neighbouring cells can share a path.
function colourScale(stops, low, high) {
  const channels = stops.map(([, colour]) => colour.match(/[\d.]+/g).map(Number));
  const [count, shades] = [16 * Math.max(stops.length, 4), []];
  const shade = (share) => {
    const i = Math.max(1, stops.findIndex(([place]) => place >= share));
    const part = (share - stops[i - 1][0]) / (stops[i][0] - stops[i - 1][0] || 1);
    return `rgba(${channels[i].map((end, c) => +(channels[i - 1][c] + (end - channels[i - 1][c]) * part).toFixed(2))})`;
  };
  return (value) => {
    const level = Math.max(0, Math.min(Math.round(((value - low) / (high - low || 1)) * count), count));
    return (shades[level] ??= shade(level / count));
  };
}

class Paths extends Map {
  add(style, outline) {
    this.set(style, (this.get(style) ?? "") + outline);
  }

  toString() {
    return [...this].map(([style, outline]) => `<path ${style} d="${outline}"/>`).join("");
  }
}

function strokeOf({ color, width = 0, dash } = {}, zoom, i) {
  const thickness = ofPoint(width, i) * zoom;
  const dashes = DASHES[dash] ? ` stroke-dasharray="${DASHES[dash].map((length) => px(length * thickness))}"` : "";
  return thickness ? `stroke="${ofPoint(color, i)}" stroke-width="${px(thickness)}"${dashes}` : "";
}

const boxOutline = (x0, y0, x1, y1) => `M${px(x0)} ${px(y0)}H${px(x1)}V${px(y1)}H${px(x0)}z`;

function lineMarkup(mark, { x, y, zoom }) {
  let [outline, drawing] = ["", false];
  mark.x.forEach((value, i) => {
    if (value === null || mark.y[i] === null) return (drawing = false);
    const [across, up] = [px(x(value)), px(Math.max(-1e5, Math.min(y(mark.y[i]), 1e5)))];
    outline += !drawing ? `M${across} ${up}` : mark.line.shape === "hv" ? `H${across}V${up}` : `L${across} ${up}`;
    drawing = true;
  });
  const area = mark.fill && outline ? `<path fill="${mark.fillcolor}" d="${outline}V${px(y(0))}H${px(x(mark.x[0]))}z"/>` : "";
  return `${area}<path fill="none" stroke-linejoin="round" ${strokeOf(mark.line, zoom)} d="${outline}"/>`;
}

function dotsMarkup(mark, { x, y, zoom, font }) {
  const { color, colorscale, cmin, cmax, size, symbol, line, opacity } = mark.marker;
  const [paths, texts, scale] = [new Paths(), [], colorscale && colourScale(colorscale, cmin, cmax)];
  const shape = OUTLINES[symbol.replace("-open", "")];
  mark.x.forEach((value, i) => {
    if (value === null || mark.y[i] === null) return;
    const [across, up, r] = [x(value), y(mark.y[i]), px((ofPoint(size, i) * zoom) / 2)];
    const colour = scale ? scale(color[i]) : ofPoint(color, i);
    const style = symbol.endsWith("-open")
      ? `fill="none" ${strokeOf({ color: colour, width: line.width || 1.5 }, zoom)}`
      : `fill="${colour}" ${strokeOf(line, zoom, i)}`;
    const outline = shape
      ? `M${shape.map(([dx, dy]) => `${px(across + dx * r)} ${px(up + dy * r)}`).join("L")}z`
      : `M${px(across - r)} ${px(up)}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
    paths.add(opacity < 1 ? `${style} opacity="${opacity}"` : style, outline);
    if (mark.mode.includes("text")) texts.push(svgText(mark.text[i], across, up - r - 0.8 * font.size, "middle"));
  });
  return paths + texts.join("");
}

// Each bar's corners, in pixels. Bars of several marks on one axis stand side by side.
function barBoxes(mark, { x, y }, fellows) {
  const flat = mark.orientation === "h";
  const [places, lengths] = flat ? [mark.y, mark.x] : [mark.x, mark.y];
  return places.map((place, i) => {
    const width = ofPoint(mark.width, i) ?? 0.8 / fellows.length;
    const middle = place + (mark.width ? 0 : (fellows.indexOf(mark) - (fellows.length - 1) / 2) * width);
    const [from, to] = [middle - width / 2, middle + width / 2];
    return flat ? [x(0), y(from), x(lengths[i]), y(to)] : [x(from), y(0), x(to), y(lengths[i])];
  });
}

function barsMarkup(mark, frame, fellows) {
  const [paths, texts, em] = [new Paths(), [], frame.font.size];
  barBoxes(mark, frame, fellows).forEach(([x0, y0, x1, y1], i) => {
    if (Math.max(y0, y1) < frame.top || Math.min(y0, y1) > frame.bottom) return;
    paths.add(`fill="${ofPoint(mark.marker.color, i)}" ${strokeOf(mark.marker.line, frame.zoom, i)}`, boxOutline(x0, y0, x1, y1));
    const text = mark.texttemplate ? figureText(mark.y[i]) : mark.text?.[i];
    if (!text) return;
    if (mark.orientation !== "h") texts.push(svgText(text, (x0 + x1) / 2, y1 + (y1 > y0 ? 0.7 : -0.7) * em, "middle"));
    else texts.push(svgText(text, x1 + (x1 < x0 ? -0.3 : 0.3) * em, (y0 + y1) / 2, x1 < x0 ? "end" : "start"));
  });
  return paths + texts.join("");
}

// The edge before cell i of a heatmap, whose cells are evenly spaced.
function cellEdge(centres, i) {
  return centres ? centres[0] + ((i - 0.5) * (centres.at(-1) - centres[0])) / (centres.length - 1) : i - 0.5;
}

function heatmapMarkup(mark, { x, y, top, bottom, font }) {
  const [paths, texts, gap] = [new Paths(), [], (mark.xgap ?? 0) / 2];
  const colour = colourScale(mark.colorscale, mark.zmin, mark.zmax);
  mark.z.forEach((line, j) => {
    const [y0, y1] = [y(cellEdge(mark.y, j)), y(cellEdge(mark.y, j + 1))].sort((a, b) => a - b);
    if (y1 <= top + 1 || y0 >= bottom - 1) return;
    for (let i = 0, end = 1; i < line.length; i = end++) {
      if (line[i] === null) continue;
      const fill = colour(line[i]);
      while (!gap && end < line.length && colour(line[end]) === fill) end++;
      const [x0, x1] = [x(cellEdge(mark.x, i)), x(cellEdge(mark.x, end))];
      paths.add(`fill="${fill}" shape-rendering="crispEdges"`, boxOutline(x0 + gap, y0 + gap, x1 - gap, y1 - gap));
      if (!mark.texttemplate) continue;
      const size = font.size * Math.min(1, (x1 - x0 - 5) / labelWidth(mark.text[j][i], font));
      const ink = line[i] > 0.7 * mark.zmax ? ' fill="#fff"' : "";
      texts.push(svgText(mark.text[j][i], (x0 + x1) / 2, (y0 + y1) / 2, "middle", `class="cell" font-size="${px(size)}"${ink}`));
    }
  });
  return paths + texts.join("");
}

const frameOf = (mark, frame) => (mark.yaxis === "y2" ? { ...frame, y: frame.y2 } : frame);
const barsBeside = (mark, data) => data.filter((each) => each.type === "bar" && each.yaxis === mark.yaxis);

// Lines and cells end at the plot's edge, and so do dots that ask for it. `clip` is the attribute for that.
function markMarkup(mark, data, whole, clip) {
  const frame = frameOf(mark, whole);
  if (mark.type === "heatmap") return `<g class="mark" ${clip}>${heatmapMarkup(mark, frame)}</g>`;
  if (mark.type === "bar") return `<g class="mark">${barsMarkup(mark, frame, barsBeside(mark, data))}</g>`;
  const line = mark.mode.includes("lines") ? `<g class="mark" ${clip}>${lineMarkup(mark, frame)}</g>` : "";
  const dots = mark.mode.includes("markers") ? `<g class="mark" ${mark.cliponaxis ? clip : ""}>${dotsMarkup(mark, frame)}</g>` : "";
  return line + dots;
}

// A shape or a note is placed by values, or by shares of the plot where its reference is "paper".
function placeIn({ xref, yref }, { left, right, top, bottom, x, y }) {
  return [xref === "paper" ? scaleOf([0, 1], left, right) : x, yref === "paper" ? scaleOf([0, 1], bottom, top) : y];
}

function shapeMarkup(shape, frame) {
  const [x, y] = placeIn(shape, frame);
  const [x0, y0, x1, y1] = [x(shape.x0), y(shape.y0), x(shape.x1), y(shape.y1)];
  if (Math.max(y0, y1) < frame.top || Math.min(y0, y1) > frame.bottom) return "";
  const outline = shape.type === "rect" ? boxOutline(x0, y0, x1, y1) : `M${px(x0)} ${px(y0)}L${px(x1)} ${px(y1)}`;
  return `<path class="${shape.name ?? "shape"}" fill="${shape.fillcolor ?? "none"}" ${strokeOf(shape.line, frame.zoom)} d="${outline}"/>`;
}

function noteMarkup(note, frame) {
  const [x, y] = placeIn(note, frame);
  const rise = { bottom: -0.7, top: 0.7 }[note.yanchor] ?? 0;
  const anchor = { left: "start", right: "end" }[note.xanchor] ?? "middle";
  const ink = note.font?.color ? `fill="${note.font.color}"` : "";
  return svgText(note.text, x(note.x) + (note.xshift ?? 0), y(note.y) + rise * frame.font.size, anchor, ink);
}
