// The axes of a chart on the stage: their ranges, their ticks, and the room that their labels need.

const RULER = document.createElement("canvas").getContext("2d");
const px = (value) => Math.round(value * 10) / 10;
const figureText = (value, digits = 5) => String(+value.toPrecision(digits)).replaceAll("-", "−");

// A label is plotly's markup: escaped text, perhaps inside <b> or a coloured <span>.
function labelWidth(label, font) {
  RULER.font = `${label.includes("<b>") ? 700 : 400} ${font.size}px ${font.family}`;
  return RULER.measureText(label.replace(/<[^>]*>/g, "").replace(/&[#\w]+;/g, "<")).width;
}

function svgText(label, x, y, anchor, more = "") {
  const spans = label
    .replaceAll("<b>", '<tspan font-weight="700">')
    .replace(/<span style="color:([^"]*)">/g, '<tspan fill="$1">')
    .replace(/<\/(b|span)>/g, "</tspan>");
  return `<text x="${px(x)}" y="${px(y)}" dy="0.35em" text-anchor="${anchor}" ${more}>${spans}</text>`;
}

// The range that is given, or else one that holds these marks. `along` is "x" or "y".
function axisRange(axis, marks, along) {
  if (axis.range) return axis.range;
  const bars = marks.filter((mark) => mark.type === "bar");
  const isLength = (mark) => (mark.orientation === "h") === (along === "x");
  const values = marks.flatMap((mark) => mark[along]).filter((value) => value !== null);
  for (const mark of bars.filter((each) => !isLength(each))) values.push(Math.min(...mark[along]) - 0.5, Math.max(...mark[along]) + 0.5);
  const fromZero = axis.rangemode === "tozero" || bars.some(isLength);
  if (fromZero || !values.length) values.push(0);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = (high - low) * 0.07 || 1;
  return [fromZero && low === 0 ? 0 : low - room, high + room];
}

// [value, label] pairs: those that are given, or else about `count` round numbers.
function axisTicks(axis, range, count) {
  const [low, high] = [Math.min(...range), Math.max(...range)];
  if (axis.tickvals) {
    const named = axis.tickvals.map((value, i) => [value, axis.ticktext?.[i] ?? figureText(value)]);
    return named.filter(([value]) => value >= low && value <= high);
  }
  const rough = (high - low) / Math.max(count, 2.5);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(axis.dtick ?? 0, power * [1, 2, 5, 10].find((times) => times * power >= rough * 0.9));
  const first = Math.ceil(low / step);
  const values = Array.from({ length: Math.min(Math.floor(high / step) - first + 1, 50) }, (_, i) => (first + i) * step);
  const plain = Math.max(-low, high) < 1e7 && step >= 1e-5;
  const short = (value) => (+value.toPrecision(12)).toExponential().replace("+", "").replaceAll("-", "−");
  return values.map((value) => [value, plain || !value ? figureText(value, 12) : short(value)]);
}

// A function from values to pixels, which also knows the way back.
function scaleOf([low, high], from, to) {
  const slope = (to - from) / (high - low);
  return Object.assign((value) => from + (value - low) * slope, { slope, back: (place) => low + (place - from) / slope });
}

// Where the plot lies in a box of this size, its scales, and the axes as SVG.
function plotFrame({ data, layout }, width, height, font) {
  const { xaxis, yaxis } = layout;
  const em = font.size;
  const [first, second] = [data.filter((mark) => mark.yaxis !== "y2"), data.filter((mark) => mark.yaxis === "y2")];
  const [xRange, yRange] = [axisRange(xaxis, data, "x"), axisRange(yaxis, first, "y")];
  const widest = (ticks) => Math.max(0, ...ticks.map(([, label]) => labelWidth(label, font)));
  const [xTitle, yTitle] = [xaxis.title?.text ?? "", yaxis.title?.text ?? ""];

  const top = Math.max(0.5, layout.margin.t / 14) * em;
  const bottom = height - em * (0.3 + (xaxis.showticklabels === false ? 0 : 1.35) + (xTitle ? 1.2 : 0));
  const yTicks = axisTicks(yaxis, yRange, (bottom - top) / (2.6 * em));
  const labelRoom = Math.min(Math.max(widest(yTicks), 2.2 * em), 0.5 * width);
  const left = labelRoom + em * (yTitle ? 2.1 : 1);
  const scaled = data.find((mark) => mark.showscale);
  const scaleTicks = scaled ? axisTicks({}, [scaled.zmin, scaled.zmax], 4) : [];
  const right = width - em - (scaled ? widest(scaleTicks) + 0.9 * em : 0);
  const [x, y] = [scaleOf(xRange, left, right), scaleOf(yRange, bottom, top)];
  const y2 = second.length && scaleOf(axisRange(layout.yaxis2, second, "y"), bottom, top);

  let xTicks = axisTicks(xaxis, xRange, (right - left) / (4.5 * em));
  const gap = Math.min(...xTicks.slice(1).map(([value], i) => x(value) - x(xTicks[i][0])));
  const needed = widest(xTicks) + 0.4 * em;
  const slanted = xaxis.ticktext && gap < needed && xTicks.some(([, label]) => isNaN(label));
  if (!slanted) xTicks = xTicks.filter((_, i) => i % Math.max(1, Math.ceil(needed / gap)) === 0);

  // A label that is too long for its room is set smaller.
  const within = (label, room) => (labelWidth(label, font) > room ? `font-size="${px((em * room) / labelWidth(label, font))}"` : "");
  const lines = (axis, ticks, range, line) =>
    (axis.showgrid === false ? "" : `<path d="${ticks.map(([value]) => line(value)).join("")}" stroke="${axis.gridcolor}"/>`) +
    (axis.zeroline === false || range[0] * range[1] > 0 ? "" : `<path d="${line(0)}" stroke="${axis.zerolinecolor}"/>`);
  const xLabel = ([value, label], i) => {
    const half = Math.min(labelWidth(label, font), gap) / 2;
    const place = Math.min(x(value), width - half - 2);
    // Names that would touch take turns on two lines, and the second is that of the title.
    return slanted
      ? svgText(label, place, bottom + em * (0.9 + (i % 2) * 1.1), "middle", `class="xtick" ${within(label, 1.9 * gap)}`)
      : svgText(label, place, bottom + 0.9 * em, "middle", 'class="xtick"');
  };
  const markup = [
    lines(xaxis, xTicks, xRange, (value) => `M${Math.round(x(value)) + 0.5} ${px(top)}V${px(bottom)}`),
    lines(yaxis, yTicks, yRange, (value) => `M${px(left)} ${Math.round(y(value)) + 0.5}H${px(right)}`),
    ...(xaxis.showticklabels === false ? [] : xTicks.map(xLabel)),
    ...yTicks.map(([value, label]) => svgText(label, left - 0.4 * em, y(value), "end", `class="ytick" ${within(label, labelRoom)}`)),
    slanted ? "" : svgText(xTitle, (left + right) / 2, height - 0.85 * em, "middle", within(xTitle, right - left)),
    svgText(yTitle, -(top + bottom) / 2, 0.9 * em, "middle", `transform="rotate(-90)" ${within(yTitle, bottom)}`),
  ];
  if (scaled) {
    const z = scaleOf([scaled.zmin, scaled.zmax], bottom, top);
    const [colour, tall] = [colourScale(scaled.colorscale, 0, 24), (bottom - top) / 24];
    for (let i = 0; i < 24; i++) {
      const place = `x="${px(right + 0.4 * em)}" y="${bottom - (i + 1) * tall}" width="${px(0.55 * em)}" height="${tall}"`;
      markup.push(`<rect ${place} fill="${colour(i + 0.5)}" shape-rendering="crispEdges"/>`);
    }
    markup.push(...scaleTicks.map(([value, label]) => svgText(label, right + 1.2 * em, z(value), "start")));
  }
  return { left, right, top, bottom, x, y, y2, font, zoom: em / 13, markup: markup.join("") };
}
