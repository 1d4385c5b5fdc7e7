// Runs inside the page. It times the next click or key press until the frame that shows the last change to the
// page's body has been painted, once the server has finished and nothing has changed for a while.
() => {
  const QUIET_MILLISECONDS = 400;
  const main = document.querySelector("[data-testid=stMain]");
  const running = () => document.querySelector("[data-testid=stApp]").dataset.testScriptState !== "notRunning";
  const undrawn = () => main.querySelector(".bl-picture:empty");
  window.timing = new Promise((resolve) => {
    let began, painted;
    const begin = ({ timeStamp }) => (began ??= timeStamp);
    for (const type of ["click", "keydown"]) addEventListener(type, begin, { capture: true, once: true });
    const afterPaint = () => requestAnimationFrame(() => setTimeout(() => (painted = performance.now())));
    const changes = new MutationObserver(() => began && afterPaint());
    changes.observe(main, { subtree: true, childList: true, characterData: true, attributeFilter: ["d"] });
    changes.observe(document.querySelector("[data-testid=stApp]"), { attributeFilter: ["data-test-script-state"] });
    const poll = setInterval(() => {
      if (!painted || running() || undrawn() || performance.now() - painted < QUIET_MILLISECONDS) return;
      clearInterval(poll);
      changes.disconnect();
      resolve(painted - began);
    }, 50);
  });
}
