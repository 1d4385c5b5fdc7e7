// The model as a sum: base + tree 1 + tree 2 + …, with an empty place for each round to come.
// Only the tiles in view exist, so a thousand rounds cost no more than ten. xgb_viz/scenes/ensemble.py has the shapes.

const TILE = 4.7; // ems from one tile to the next, as in guide.css
const [TILE_WIDTH, TILE_HEIGHT] = [48, 30];

// A leaf is a dot, whose colour is the sign of its value and whose area is its size.
function smallTree(shape) {
  const count = (part) => (Array.isArray(part) ? count(part[0]) + count(part[1]) : 1);
  const depth = (part) => (Array.isArray(part) ? 1 + Math.max(...part.map(depth)) : 0);
  const [across, down] = [Math.min(14, TILE_WIDTH / count(shape)), Math.min(14, (TILE_HEIGHT - 8) / depth(shape))];
  const top = (TILE_HEIGHT - 4 - down * depth(shape)) / 2;
  let [next, edges, dots] = [(TILE_WIDTH - across * (count(shape) - 1)) / 2, "", ""];
  const place = (part, y) => {
    if (Array.isArray(part)) {
      const [left, right] = part.map((side) => place(side, y + down));
      edges += `M${px(left)} ${px(y + down)}L${px((left + right) / 2)} ${px(y)}L${px(right)} ${px(y + down)}`;
      return (left + right) / 2;
    }
    const radius = part === null ? 2 : 1.2 + Math.sqrt(Math.abs(part) / 100) * Math.min(3.8, across / 2);
    dots += `<circle class="${signClass(part)}" cx="${px(next)}" cy="${px(y)}" r="${px(radius)}"/>`;
    return (next += across) - across;
  };
  place(shape, top);
  return `<path d="${edges}"/>${dots}`;
}

const signClass = (value) => (value === null ? "open" : value > 0 ? "up" : value < 0 ? "down" : "level");

// A round of the linear booster: a bar for the move of each weight.
function smallBars(moves) {
  const across = Math.min(9, TILE_WIDTH / moves.length);
  const bar = (move, i) => {
    const x = (TILE_WIDTH - across * moves.length) / 2 + i * across;
    return `<path class="${signClass(move)}" d="${boxOutline(x + 0.5, 15, x + across - 0.5, 15 - move * 0.14)}"/>`;
  };
  return `<path d="M2 15H${TILE_WIDTH - 2}"/>${moves.map(bar).join("")}`;
}

class Strip {
  tiles = new Map(); // by round

  constructor(box, starts, text) {
    Object.assign(this, { box, starts, text, track: box.querySelector(".bl-track") });
    this.track.replaceChildren();
    this.track.style.width = `${(starts.length - 1) * TILE + 0.2}em`;
    this.window = this.track.parentElement;
    this.window.onscroll = () => this.fill();
    this.window.onwheel = (event) => {
      if (event.deltaX || this.window.scrollWidth <= this.window.clientWidth) return;
      event.preventDefault();
      this.window.scrollLeft += event.deltaY;
    };
    if (!box.strip) onResize(this.window, () => box.strip.follow());
    box.strip = this;
  }

  // `earlier` is the rounds that are done, as [the index of its step, its shape]; `latest` is the one on show.
  show({ start, earlier, latest, added }, parts, moving) {
    const rounds = [...earlier.flatMap(({ part }) => parts.get(part)), ...(latest ? [latest] : [])];
    const [moved, joins] = [rounds.length !== this.rounds?.length, added && moving];
    Object.assign(this, { rounds, added });
    setMarkup(this.box.querySelector(".bl-start"), start);
    if (moved) this.follow();
    else this.fill(this.range);
    if (joins) this.tiles.get(rounds.length - 1)?.animate({ transform: ["scale(1.25)", "none"] }, { duration: 400, easing: "ease-out" });
  }

  follow() {
    if (!this.rounds) return;
    const [tile, room] = [TILE * parseFloat(getComputedStyle(this.box).fontSize), this.window.clientWidth];
    const [left, scrolled] = [(this.rounds.length - 1) * tile, this.window.scrollLeft];
    this.window.size = sizeOf(this.window);
    if (left < scrolled || left + 1.5 * tile > scrolled + room) this.window.scrollLeft = left + 2.5 * tile - room;
    this.fill();
  }

  inView() {
    const tile = TILE * parseFloat(getComputedStyle(this.box).fontSize);
    const first = Math.floor(this.window.scrollLeft / tile);
    return [Math.max(0, first - 2), Math.min(first + Math.ceil(this.window.clientWidth / tile) + 3, this.starts.length - 1)];
  }

  fill([first, end] = this.inView()) {
    this.range = [first, end];
    for (const [round, tile] of this.tiles) if ((round < first || round >= end) && this.tiles.delete(round)) tile.remove();
    for (let round = end - 1; round >= first; round--) {
      const tile = this.tiles.get(round) ?? this.newTile(round);
      const [index = this.starts[round + 1] - 2, shape] = this.rounds[round] ?? [];
      const isLatest = round === this.rounds.length - 1;
      const state = round >= this.rounds.length ? "later" : isLatest && !this.added ? "growing" : "added";
      const content = JSON.stringify([index, shape, state, isLatest]);
      if (content === tile.content) continue;
      Object.assign(tile, { content, ariaCurrent: isLatest ? "step" : "false" });
      Object.assign(tile.dataset, { state, open: JSON.stringify({ go: index }) });
      tile.firstChild.innerHTML = shape === undefined ? "" : shape?.moves ? smallBars(shape.moves) : smallTree(shape);
    }
  }

  newTile(round) {
    const tile = Object.assign(document.createElement("button"), { className: "bl-tile" });
    tile.title = tile.ariaLabel = this.text["strip.go"].replace("{round}", round + 1);
    tile.innerHTML = `<svg viewBox="0 0 ${TILE_WIDTH} ${TILE_HEIGHT}"></svg><small></small>`;
    tile.lastChild.textContent = this.text["strip.tile"].replace("{round}", round + 1);
    tile.style.left = `${round * TILE + 1.05}em`;
    this.track.insertBefore(tile, this.tiles.get(round + 1) ?? null);
    this.tiles.set(round, tile);
    return tile;
  }
}
