// Every symbol explains itself on hover, focus or tap. The meanings come with the run, from xgb_viz/stage/guide.py.

// One tip serves the whole stage. It stands above `place`, or below it where there is no room.
function showTip(inside, text, place) {
  const root = inside.closest(".bl");
  const tip = root.querySelector(":scope > .bl-tip") ?? Object.assign(element("div", "bl-tip", root), { role: "tooltip" });
  Object.assign(tip, { textContent: text, hidden: false });
  tip.style.left = 0;
  const { offsetWidth: width, offsetHeight: height } = tip;
  tip.style.left = `${Math.max(6, Math.min(place.left + (place.width - width) / 2, innerWidth - width - 6))}px`;
  tip.style.top = `${place.top - height > 56 ? place.top - height - 6 : place.bottom + 6}px`;
  showTip.last = tip;
}

function hideTip() {
  if (showTip.last) showTip.last.hidden = true;
}

// The name of a formula's symbol. A subscript has a meaning of its own, and so has e under a power.
function symbolName(part) {
  const [name, parent] = [part.textContent.normalize("NFKC").trim(), part.parentElement];
  if (part.classList.contains("hat")) return "ŷ";
  if (name === "e" && parent.localName === "msup") return "e^";
  return parent.localName.startsWith("msub") && part === parent.children[1] ? `_${name}` : name;
}

// Marks the symbols of formulas and table headings; those of sentences come marked. Tab stops at each one once.
function markSymbols(box, meanings) {
  const seen = new Set();
  for (const part of box.querySelectorAll("mi, mtext, mo, th, [data-symbol]")) {
    // The heading of a user's own column ends in a space, so it is never taken for a symbol.
    const name = part.dataset.symbol ?? (part.localName === "th" ? part.textContent : symbolName(part));
    const known = [name, name.replace(/^_/, "")].find((each) => Object.hasOwn(meanings, each));
    if (!known) continue;
    part.dataset.symbol = known;
    if (!seen.has(known)) part.tabIndex = 0;
    seen.add(known);
  }
}

// `meanings()` gives those of the present run. A line of a node explains each symbol that it gives a value to.
function explainSymbols(root, meanings) {
  const explain = ({ target }) => {
    if (target.closest(".bl-plot")) return;
    const part = target.closest("[data-symbol], .bl-tree .node text:not(.test)");
    const names = part?.dataset.symbol ? [part.dataset.symbol] : (part?.textContent.match(/[^\s,，=]+(?=\s*=)|^\S+(?= [−\d])/g) ?? []);
    const found = names.filter((name) => Object.hasOwn(meanings(), name)).map((name) => meanings()[name]);
    if (found.length) showTip(root, found.join("\n"), part.getBoundingClientRect());
    else hideTip();
  };
  for (const type of ["pointerover", "focusin", "click"]) root.addEventListener(type, explain);
  root.addEventListener("focusout", hideTip);
  root.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && hideTip());
}
