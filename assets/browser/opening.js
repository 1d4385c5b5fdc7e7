// Plays the opening that xgb_course/opening.py draws. Returns a function that stops it.

function playOpening(root) {
  const MOVE = 800, HOLD = 900, READ = 2600; // milliseconds
  const figure = root.querySelector("figure");
  const { dots, frames } = JSON.parse(figure.dataset.rounds);
  const terms = [...figure.querySelectorAll(".term")];
  const pause = figure.querySelector(".pause");
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const last = frames.length - 1;
  let shown, timer, request, playing;

  const trace = (name, piece) => figure.querySelector(`path.${name}`).setAttribute("d", dots.map((_, i) => piece(i) || "").join(""));

  // Heights count from the top, so a smaller one is higher.
  function draw(before, fit) {
    const block = (i) => `M${i} ${before[i]}h1V${fit[i]}h-1z`;
    const stick = (i) => `M${i + 0.5} ${fit[i]}V${dots[i]}`;
    trace("raised", (i) => fit[i] < before[i] && block(i));
    trace("lowered", (i) => fit[i] > before[i] && block(i));
    trace("short", (i) => dots[i] < fit[i] && stick(i));
    trace("over", (i) => dots[i] > fit[i] && stick(i));
    trace("line", (i) => `${i ? "V" : "M0 "}${fit[i]}h1`);
  }

  function show(count) {
    shown = count;
    const before = frames[Math.max(count - 1, 0)].fit, after = frames[count].fit;
    terms.forEach((term, i) => (term.dataset.state = i < count ? "added" : i === count ? "newest" : "coming"));
    figure.querySelector(".bl-opening-says").textContent = frames[count].says;
    const began = performance.now();
    const move = () => {
      const time = calm ? 1 : Math.min((performance.now() - began) / MOVE, 1);
      const share = time * time * (3 - 2 * time);
      draw(before, before.map((height, i) => height + share * (after[i] - height)));
      if (time < 1) request = requestAnimationFrame(move);
    };
    cancelAnimationFrame(request);
    move();
    if (playing) timer = setTimeout(next, MOVE + (count === last ? 2 * READ : count < 3 ? READ : HOLD));
  }

  const next = () => show(shown === last ? 0 : shown + 1);

  function setPlaying(on) {
    playing = on;
    clearTimeout(timer);
    pause.classList.toggle("playing", on);
    pause.title = pause.ariaLabel = on ? pause.dataset.pause : pause.dataset.play;
  }

  terms.forEach((term, i) => (term.onclick = () => (setPlaying(false), show(i))));
  pause.onclick = () => (setPlaying(!playing), playing && next());
  trace("dots", (i) => `M${i + 0.5} ${dots[i]}h0.001`);
  setPlaying(!calm);
  show(calm ? 3 : 0);
  return () => (clearTimeout(timer), cancelAnimationFrame(request));
}
