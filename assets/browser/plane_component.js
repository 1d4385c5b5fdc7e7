// The plane that points are clicked onto. Plotly's own click reports what it last hovered over, which lags
// behind a quick hand, so the place is taken from the click itself.

function placeOf(event, box) {
  const { left, bottom, width, height } = box.querySelector(".nsewdrag").getBoundingClientRect();
  const shares = [(event.clientX - left) / width, (bottom - event.clientY) / height];
  const [low, high] = box.figure.layout.xaxis.range;
  return shares.every((share) => share >= 0 && share <= 1) && shares.map((share) => low + share * (high - low));
}

export default function ({ data, parentElement, setStateValue }) {
  const box = parentElement.querySelector(":scope > .bl-picture") ?? element("div", "bl bl-picture", parentElement);
  box.dataset.kind = "chart";
  box.style.cssText = `height: ${data.height}px; cursor: crosshair`;
  // Clicks are numbered, and sent again until Python has seen them, so that none is lost while it is busy.
  box.clicks = (box.clicks ?? []).filter(([number]) => number > data.seen);
  box.onclick = (event) => {
    const place = box.plot && placeOf(event, box);
    if (!place) return;
    box.clicks = [...box.clicks, [(box.clicks.at(-1)?.[0] ?? data.seen) + 1, ...place]];
    setStateValue("clicks", box.clicks);
  };
  drawChart(box, data.figure).then(() => (box.plot.inert = true));
  return () => box.plot && Plotly.purge(box.plot);
}
