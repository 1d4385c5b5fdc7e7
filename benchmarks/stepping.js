// Runs inside the page. It times each key press until the frame that shows its result has been painted, and
// inspects every frame in between.
(shown) => {
  const state = () => {
    const element = document.querySelector(shown);
    return !element || element.ariaBusy === "true" ? null : (element.dataset.index ?? element.textContent);
  };
  const panels = () => [...document.querySelectorAll(".bl-panel")].filter((panel) => !panel.hidden);
  const isBlank = (panel) => !panel.querySelector(".bl-body:not([hidden]) :is(.trace, .hm, .node, tr, math, p, span)");
  // The upper and lower panels share their room according to the stage; all else must stay where it is.
  const fixedParts = ".bl-bar button, .bl-sentence, .bl-main, .bl-formula, .bl-pair, .bl-fit, .bl-loss";
  const layout = () => JSON.stringify([...document.querySelectorAll(fixedParts)].map((part) => part.getBoundingClientRect()));

  window.nextPress = () => {
    const [before, placed] = [state(), layout()];
    const result = { blank: false, jumped: false, lost: false };
    window.press = new Promise((resolve) => {
      const watch = (pressed) => {
        result.blank ||= !document.querySelector(shown) || panels().some(isBlank);
        result.jumped ||= layout() !== placed;
        result.lost = performance.now() - pressed > 3000;
        if ([before, null].includes(state()) && !result.lost) return requestAnimationFrame(() => watch(pressed));
        setTimeout(() => resolve({ ...result, milliseconds: performance.now() - pressed })); // after the paint
      };
      window.onPress = ({ timeStamp }) => requestAnimationFrame(() => watch(timeStamp));
    });
  };
}
