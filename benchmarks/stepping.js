// Runs inside the page. It times each key press until the frame that shows its result has been painted, and
// inspects every frame in between.
(shown) => {
  const state = () => {
    const element = document.querySelector(shown);
    return !element || element.ariaBusy === "true" ? null : (element.dataset.index ?? element.textContent);
  };
  const panels = () => [...document.querySelectorAll(".bl-panel")].filter((panel) => !panel.hidden);
  const isBlank = (panel) => !panel.querySelector(".bl-body:not([hidden]) :is(.mark, .node, tr, math, p, span)");
  // Each stage has its own layout of panels. The controls, and panels within one layout, must stay where they are.
  const places = (parts) => JSON.stringify([...document.querySelectorAll(parts)].map((part) => part.getBoundingClientRect()));
  const layout = () => ({
    name: [document.querySelector(shown)?.dataset.layout, !!document.querySelector(".bl-with-tree")].join(), // these choose the grid
    controls: places(".bl-bar button, .bl-model, .bl-telling, .bl-panels"),
    panels: places(".bl-main, .bl-formula, .bl-loss"),
  });
  const [FRAME, MOTION] = [1000 / 60, 900]; // milliseconds

  // The frames that were due while the pictures moved, and how many of them did not come.
  const framesOfMotion = () =>
    new Promise((resolve) => {
      const times = [];
      const count = (now) => {
        times.push(now);
        if (now - times[0] < MOTION) return requestAnimationFrame(count);
        const due = Math.round((now - times[0]) / FRAME);
        resolve({ due, dropped: Math.max(0, due - (times.length - 1)) });
      };
      requestAnimationFrame(count);
    });

  window.nextPress = (moves) => {
    const [before, placed] = [state(), layout()];
    const result = { blank: false, jumped: false, lost: false };
    window.press = new Promise((resolve) => {
      const watch = (pressed) => {
        const now = layout();
        result.blank ||= !document.querySelector(shown) || panels().some(isBlank);
        result.jumped ||= now.controls !== placed.controls || (now.name === placed.name && now.panels !== placed.panels);
        result.lost = performance.now() - pressed > 3000;
        if ([before, null].includes(state()) && !result.lost) return requestAnimationFrame(() => watch(pressed));
        // After the paint.
        setTimeout(async () => {
          const milliseconds = performance.now() - pressed;
          resolve({ ...result, milliseconds, ...(moves ? await framesOfMotion() : { due: 0, dropped: 0 }) });
        });
      };
      window.onPress = ({ timeStamp }) => requestAnimationFrame(() => watch(timeStamp));
    });
  };
}
