// One chart or one piece of markup on a Streamlit page.

function deepestLit(svg) {
  return Math.max(0, ...[...svg.matchAll(/data-lit="" data-node="(\d+)"/g)].map((match) => +match[1]));
}

export default function ({ data, parentElement, setTriggerValue }) {
  const kind = data.figure ? "chart" : data.height && data.markup.startsWith("<svg") && data.markup.includes("bl-tree") ? "tree" : "markup";
  let box = parentElement.querySelector(":scope > .bl-picture");
  if (box?.dataset.kind !== kind) {
    box?.remove();
    box = element("div", "bl bl-picture", parentElement);
    box.dataset.kind = kind;
  }
  box.style.height = data.height ? `${data.height}px` : "";
  box.dataset.title = data.title ?? "";
  box.classList.toggle("bl-inert", !data.opens);
  const open = data.opens ? (action) => setTriggerValue("open", action) : undefined;
  if (data.styles) offersTreeStyles(parentElement, (style) => setTriggerValue("style", style));
  const content = JSON.stringify(data);
  if (open) onOpen(box, open);
  box.open = open;
  if (box.content === content) return;
  box.content = content;
  if (kind === "chart") drawChart(box, data.figure, open);
  else if (kind === "tree") drawTree(box, data.markup, deepestLit(data.markup));
  else box.innerHTML = data.markup;

  // Streamlit calls this when the picture leaves the page.
  return () => box.plot && Plotly.purge(box.plot);
}
