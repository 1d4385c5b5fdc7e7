// The notebook's widget. The stage lives in a frame of its own, so that its keys, styles and ids cannot meet
// those of the notebook or of another stage. xgb_course/stage/widget.py is the other end.

const THEME_MILLISECONDS = 500; // no event tells of a new theme in every kind of notebook

// The notebook's own ink and paper, whichever program it runs in.
function copyColours(frame) {
  const root = frame.contentDocument?.documentElement;
  if (!root) return;
  const ink = getComputedStyle(frame).color;
  const isDark = ink.match(/[\d.]+/g)[1] > 128;
  const paper = getComputedStyle(frame).getPropertyValue("--jp-layout-color0") || (isDark ? "#12151c" : "#fff");
  const colours = { "--st-text-color": ink, "--st-background-color": paper, "color-scheme": isDark ? "dark" : "light" };
  for (const name in colours) root.style.setProperty(name, colours[name]);
}

function render({ model, el }) {
  const frame = Object.assign(document.createElement("iframe"), { srcdoc: model.get("page"), allow: "fullscreen; clipboard-write" });
  frame.style.cssText = `display:block;width:100%;height:${model.get("height")}px;border:none`;
  const following = setInterval(copyColours, THEME_MILLISECONDS, frame);

  let [view, take, focused] = [null, null, document.activeElement];
  const noteFocus = ({ target }) => target !== frame && (focused = target);
  const passKey = ({ key, code, keyCode, shiftKey, ctrlKey, metaKey }) => {
    focused.focus({ preventScroll: true });
    focused.dispatchEvent(new KeyboardEvent("keydown", { key, code, keyCode, shiftKey, ctrlKey, metaKey, bubbles: true, cancelable: true }));
  };
  const onMessage = (message) => message.view === view && take(message);

  // A frame loads again whenever the notebook moves its cell.
  frame.onload = () => {
    view = Math.random();
    frame.title = frame.contentDocument.title;
    copyColours(frame);
    const post = (message) => model.send({ ...message, view });
    take = frame.contentWindow.connect({ opening: model.get("opening"), post, passKey });
  };
  document.addEventListener("focusin", noteFocus);
  model.on("msg:custom", onMessage);
  el.append(frame);
  return () => {
    clearInterval(following);
    document.removeEventListener("focusin", noteFocus);
    model.off("msg:custom", onMessage);
  };
}

export default { render };
