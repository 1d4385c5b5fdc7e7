// The opening on a Streamlit page. It reports the way in that is chosen.

export default function ({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector(":scope > article") ?? parentElement.appendChild(document.createElement("article"));
  if (box.content !== data) {
    box.stop?.();
    box.innerHTML = box.content = data;
    box.stop = playOpening(box);
  }
  const choose = (event) => {
    const way = event.target.closest?.("[data-way]")?.dataset.way;
    if (way) setTriggerValue("way", way);
  };
  box.onclick = choose;
  box.onkeydown = (event) => ["Enter", " "].includes(event.key) && choose(event);
  // A teacher's clicker sends PageDown.
  window.onkeydown = (event) => ["PageDown", "ArrowRight"].includes(event.key) && !event.altKey && setTriggerValue("way", "step");
  return () => {
    box.stop();
    window.onkeydown = box.content = null;
  };
}
