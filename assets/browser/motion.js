// The clock of the charts' motion, and the way to end all motion on the stage at once.

const MOTION_MILLISECONDS = 800;
const underWay = new Set();

const eased = (time) => time * time * (3 - 2 * time);
const motionIsWelcome = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

// Calls `draw` now with 0, then at each frame, and last with 1. The function that it returns abandons the motion.
function inMotion(draw) {
  let began;
  const next = (now) => {
    if (!underWay.has(draw)) return;
    const time = Math.min(1, (now - (began ??= now)) / MOTION_MILLISECONDS);
    if (time) draw(time);
    if (time < 1) requestAnimationFrame(next);
    else underWay.delete(draw);
  };
  underWay.add(draw);
  draw(0);
  requestAnimationFrame(next);
  return () => underWay.delete(draw);
}

// The charts' motion and, within `root`, that of the tree and the strip.
function finishMotion(root) {
  for (const draw of underWay) draw(1);
  underWay.clear();
  for (const animation of root?.getAnimations({ subtree: true }) ?? []) animation.finish();
}
