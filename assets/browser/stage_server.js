// A stage whose scenes come from a server, however they travel. The browser owns the position, so no press is
// lost, and it asks for the scenes around that position before they are needed.
// xgb_course/stage/serving.py is the other end.

const FIELDS = ["node", "row", "feature", "candidate", "opened", "page"];
const KEPT_SCENES = 12;
const AFTER_PAINT = 20; // milliseconds
const PATIENCE = 3000; // milliseconds, after which an unanswered request no longer holds up the next

function keyOf({ index, selection, mode }) {
  return JSON.stringify([index, ...FIELDS.map((field) => selection[field] ?? null), mode]);
}

function positionOf(key) {
  const [index, ...values] = JSON.parse(key);
  return { index, selection: Object.fromEntries(FIELDS.map((field, i) => [field, values[i]])), mode: values.at(-1) };
}

class Server {
  scenes = new Map(); // the least lately used first
  parts = new Map();

  // `send(request)` takes a request to the server, whose reply must be given to `receive`.
  constructor(parent, send) {
    Object.assign(this, { send, stage: new Stage(parent, this) });
  }

  scene(position) {
    const [key, scene] = [keyOf(position), this.scenes.get(keyOf(position))];
    if (this.scenes.delete(key)) this.scenes.set(key, scene);
    return scene;
  }

  select(position, action) {
    const { row, node } = position.selection;
    const opened = ["row", "candidate"].find((kind) => kind in action);
    const selection = "page" in action ? { ...position.selection, ...action } : { row, node, opened, ...action };
    return { ...position, selection };
  }

  // A scene that is wanted now is asked for alone, so that it does not wait for its neighbours.
  // Each scene costs the server work, and a visitor who is trying out settings may want few of them.
  request(position, [ahead, further, behind]) {
    if (this.awaiting) return;
    const [at, { answers, hurried }] = [keyOf(position), this.stage];
    const likely = at === this.beganAt ? [ahead] : hurried ? [ahead, further, behind] : [ahead, behind];
    const wanted = this.scenes.has(at) ? [...new Set(likely.map(keyOf))].filter((key) => !this.scenes.has(key)) : [at];
    if (at === this.sent?.at && answers === this.sent.answers && wanted.every((key) => this.sent.wanted.includes(key))) return;
    this.sent = { epoch: this.epoch, at, answers, wanted, has: [...this.parts.keys()], serial: Math.random() };
    clearTimeout(this.timer);
    // A scene that is already here is painted first.
    this.timer = setTimeout(() => this.ask(), this.scenes.has(at) ? AFTER_PAINT : 0);
  }

  // One request at a time, so that they arrive in order and a held key cannot flood the server.
  ask() {
    this.awaiting = true;
    this.timer = setTimeout(() => {
      this.awaiting = false;
      this.stage.draw();
    }, PATIENCE);
    this.send(this.sent);
  }

  // A reply of another epoch says where to start again.
  receive({ epoch, scenes, parts, serial, run, at }) {
    const begins = epoch !== this.epoch;
    if (this.stopped || (begins && !run)) return;
    if (begins || (this.awaiting && serial === this.sent?.serial)) {
      this.awaiting = false;
      clearTimeout(this.timer);
      this.sent &&= { ...this.sent, wanted: [] };
    }
    if (begins) {
      this.scenes.clear();
      Object.assign(this, { epoch, sent: null, beganAt: at });
    }
    for (const [name, part] of Object.entries(parts)) if (!this.parts.has(name)) this.parts.set(name, JSON.parse(part));
    for (const [key, scene] of Object.entries(scenes)) {
      if (!this.scenes.has(key) && scene.uses.every((name) => this.parts.has(name))) this.scenes.set(key, scene);
    }
    for (const key of [...this.scenes.keys()].slice(0, -KEPT_SCENES)) this.scenes.delete(key);
    const used = new Set([...this.scenes.values()].flatMap((scene) => scene.uses));
    for (const name of this.parts.keys()) if (!used.has(name)) this.parts.delete(name);
    if (begins) this.stage.start(run, positionOf(at));
    else this.stage.draw();
  }

  stop() {
    this.stopped = true;
    this.stage.stop();
    clearTimeout(this.timer);
    this.stage.root.remove();
  }
}
