// A chart or a tree on the page as an SVG or PNG file: on white, whatever the theme, with its title and legend.

const FILE_INK = "#1f2430";
const FILE_FONT = "Helvetica, Arial, 'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', sans-serif";
const FILE_MARGIN = 16;
const LEGENDS = ".bl-key, .bl-legend"; // the stage and the lessons keep theirs above the chart
const KEY_LINE = 18;
const NARROWEST_FILE = 280; // a title and a legend need more room than a single leaf
const PNG_SCALE = 3;
const PNG_LONGEST = 8000; // pixels; browsers refuse a much larger canvas
const INHERITED_STYLES = [
  ...["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"],
  ...["font-size", "font-weight", "font-style", "text-anchor", "paint-order", "visibility"],
];

function svgElement(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

async function plotlyDrawing(chart) {
  const layout = { ...chart.layout, font: { ...chart.layout.font, family: FILE_FONT } };
  const address = await Plotly.toImage({ data: chart.data, layout }, { format: "svg", width: layout.width, height: layout.height });
  return new DOMParser().parseFromString(decodeURIComponent(address.slice(address.indexOf(",") + 1)), "image/svg+xml").documentElement;
}

// A copy is styled as in the light theme, and then keeps that look without the page's style sheets.
function ownDrawing(svg) {
  const holder = svg.parentElement.appendChild(document.createElement("div"));
  holder.style.cssText = `position: fixed; opacity: 0; color: ${FILE_INK}; --ink: ${FILE_INK}; --paper: #fff; --st-text-color: ${FILE_INK}; --st-background-color: #fff`;
  const copy = holder.appendChild(svg.cloneNode(true));
  copy.removeAttribute("style");
  const looks = [copy, ...copy.querySelectorAll("*")].map((part) => {
    const [own, above] = [part, part.parentElement].map((each) => getComputedStyle(each));
    const isSet = (name) => part === copy || part.hasAttribute(name) || own.getPropertyValue(name) !== above.getPropertyValue(name);
    const styles = INHERITED_STYLES.filter(isSet).map((name) => [name, own.getPropertyValue(name)]);
    const isHidden = own.display === "none" || own.opacity === "0" || (own.visibility === "hidden" && !part.firstElementChild);
    return [part, isHidden, own.opacity === "1" ? styles : [...styles, ["opacity", own.opacity]]];
  });
  // A tree keeps room for the nodes that are still to grow.
  const { x, y, width, height } = svg.matches(".bl-tree") ? shownPart(svg) : svg.viewBox.baseVal;
  holder.remove();
  for (const [part, isHidden, styles] of looks) {
    if (isHidden && part instanceof SVGGraphicsElement) part.remove();
    for (const { name } of [...part.attributes]) if (/^(data-|tabindex|role|font-family)/.test(name)) part.removeAttribute(name);
    for (const [name, value] of styles) part.setAttribute(name, value);
  }
  for (const [name, value] of Object.entries({ width, height, viewBox: [x, y, width, height].join(" ") })) copy.setAttribute(name, value);
  return copy;
}

function shownPart(tree) {
  const toDrawing = tree.getScreenCTM().inverse();
  const parts = [...tree.querySelectorAll(".node, .edge, .key")].filter((part) => part.checkVisibility({ opacityProperty: true, visibilityProperty: true }));
  const corners = parts.flatMap((part) => {
    const { left, top, right, bottom } = part.getBoundingClientRect();
    return right > left ? [new DOMPoint(left, top), new DOMPoint(right, bottom)].map((corner) => corner.matrixTransform(toDrawing)) : [];
  });
  const [[x, right], [y, bottom]] = ["x", "y"].map((axis) => [Math.min, Math.max].map((end) => Math.round(end(...corners.map((corner) => corner[axis])))));
  return { x, y, width: right - x, height: bottom - y };
}

// The viewer keeps a tree's legend in a bar below it. In a file it goes under the tree, in lines that fit.
function treeLegend(picture, room) {
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: `12px ${FILE_FONT}` });
  let [x, y] = [0, 0];
  const entries = [...picture.parentElement.querySelectorAll(":scope > .bl-tree-bar .bl-tree-key > span")].map((entry) => {
    const width = 16 + ruler.measureText(entry.textContent).width;
    if (x && x + width > room) [x, y] = [0, y + KEY_LINE];
    const swatch = entry.firstElementChild.cloneNode(true).children;
    const text = svgElement("text", { x: 16, y: 10, "font-size": 12, fill: FILE_INK }, entry.textContent);
    const group = svgElement("g", { transform: `translate(${x.toFixed(1)} ${y})` }, ...swatch, text);
    x += width + 12;
    return group;
  });
  return { entries, height: entries.length && y + KEY_LINE + 10 };
}

// The words of a heading or a legend, each with the colour that it was given.
function captionParts(node, colour) {
  if (node.nodeType === Node.TEXT_NODE) return [[node.data, colour]];
  if (node.matches("select")) return [[` ${node.selectedOptions[0].text}`]];
  if (node.matches(".bl-scale i")) return [[" – "]];
  if (node.matches(".bl-pager, button")) return [];
  const parts = [...node.childNodes].flatMap((child) => captionParts(child, node.style.color || colour));
  return node.parentElement.matches(LEGENDS) ? [...parts, ["   "]] : parts;
}

function captionLines(box, room) {
  const panel = box.closest(".bl-panel, .bl-cell");
  const ruler = document.createElement("canvas").getContext("2d");
  const given = box.closest(".bl-picture")?.dataset.title;
  return [[".bl-title, header > b", "bold", 15], [LEGENDS, "normal", 13]].flatMap(([selector, weight, size]) => {
    const source = panel?.querySelector(selector);
    const parts = source ? captionParts(source) : given && weight === "bold" ? [[given]] : [];
    const text = parts.map(([words]) => words).join("");
    if (!text.trim()) return [];
    ruler.font = `${weight} ${size}px ${FILE_FONT}`;
    const look = { "font-weight": weight, "font-size": Math.min(size, (size * room) / ruler.measureText(text).width).toFixed(1) };
    const spans = parts.map(([words, fill]) => svgElement("tspan", fill ? { fill } : {}, words.replaceAll(" ", "\u00a0")));
    return [svgElement("text", { x: FILE_MARGIN, fill: FILE_INK, ...look }, ...spans)];
  });
}

// `picture` is a chart's element, or an svg.
async function pictureSvg(picture) {
  const drawing = picture.layout ? await plotlyDrawing(picture) : ownDrawing(picture.querySelector(":scope > svg") ?? picture);
  const [wide, tall] = ["width", "height"].map((name) => +drawing.getAttribute(name));
  const room = Math.max(wide, NARROWEST_FILE);
  const lines = captionLines(picture, room);
  lines.forEach((line, i) => line.setAttribute("y", FILE_MARGIN + 12 + 22 * i));
  const top = FILE_MARGIN + 22 * lines.length;
  for (const [name, value] of Object.entries({ x: FILE_MARGIN + (room - wide) / 2, y: top, overflow: "visible" })) drawing.setAttribute(name, value);
  const key = treeLegend(picture, room);
  const legend = svgElement("g", { transform: `translate(${FILE_MARGIN} ${top + tall + 14})` }, ...key.entries);
  const [width, height] = [room + 2 * FILE_MARGIN, top + tall + key.height + FILE_MARGIN].map(Math.ceil);
  const paper = svgElement("rect", { width, height, fill: "#fff" });
  return svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FILE_FONT }, paper, ...lines, drawing, legend);
}

async function pictureFile(svg, format) {
  // XML has no place for the control characters that a user's names may hold.
  const text = new XMLSerializer().serializeToString(svg).replace(/[\0-\x08\v\f\x0e-\x1f]/g, " ");
  if (format === "svg") return new Blob([text], { type: "image/svg+xml" });
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const scale = Math.min(PNG_SCALE, PNG_LONGEST / Math.max(image.width, image.height));
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done));
}

// Named after its title or, without one, its axes.
async function savePicture(picture, format) {
  const svg = await pictureSvg(picture);
  const titles = svg.querySelector(":scope > text[font-weight=bold]") ? ":scope > text[font-weight=bold]" : ".xtitle, .ytitle";
  const words = [...svg.querySelectorAll(titles)].flatMap((title) => title.textContent.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []);
  const href = URL.createObjectURL(await pictureFile(svg, format));
  Object.assign(document.createElement("a"), { href, download: `${words.join("-").slice(0, 60) || (svg.querySelector(".bl-tree") ? "tree" : "chart")}.${format}` }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
