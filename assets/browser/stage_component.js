// The stage on a Streamlit page. The browser owns the position, so no press is lost, and it asks the server
// for the scenes around that position before they are needed. xgb_course/stage/serving.py is the other end.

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
  request(position, likely) {
    if (this.awaiting) return;
    const [at, { answers }] = [keyOf(position), this.stage];
    const wanted = this.scenes.has(at) ? [...new Set(likely.map(keyOf))].filter((key) => !this.scenes.has(key)) : [at];
    if (at === this.sent?.at && answers === this.sent.answers && wanted.every((key) => this.sent.wanted.includes(key))) return;
    this.sent = { epoch: this.epoch, at, answers, wanted, has: [...this.parts.keys()], serial: Math.random() };
    clearTimeout(this.timer);
    // Sending makes Streamlit work, so a scene that is already here is painted first.
    this.timer = setTimeout(() => this.send(), this.scenes.has(at) ? AFTER_PAINT : 0);
  }

  // One request at a time. Streamlit drops an unsent answer when the next run starts, and with it the stage.
  send() {
    this.awaiting = true;
    this.component.setStateValue("request", this.sent);
    this.timer = setTimeout(() => {
      this.awaiting = false;
      this.stage.draw();
    }, PATIENCE);
  }

  receive({ epoch, scenes, parts, serial }) {
    if (this.awaiting && serial === this.sent.serial) {
      this.awaiting = false;
      clearTimeout(this.timer);
    }
    if (epoch !== this.epoch) this.scenes.clear();
    if (epoch !== this.epoch || serial === this.sent?.serial) this.sent &&= { ...this.sent, wanted: [] };
    this.epoch = epoch;
    for (const [name, part] of Object.entries(parts)) if (!this.parts.has(name)) this.parts.set(name, JSON.parse(part));
    for (const [key, scene] of Object.entries(scenes)) {
      if (!this.scenes.has(key) && scene.uses.every((name) => this.parts.has(name))) this.scenes.set(key, scene);
    }
    for (const key of [...this.scenes.keys()].slice(0, -KEPT_SCENES)) this.scenes.delete(key);
    const used = new Set([...this.scenes.values()].flatMap((scene) => scene.uses));
    for (const name of this.parts.keys()) if (!used.has(name)) this.parts.delete(name);
  }

  save(format) {
    this.component.setTriggerValue("save", { format, at: keyOf(this.stage.position), serial: Math.random() });
  }

  present(on) {
    this.component.setTriggerValue("present", { on });
  }

  download({ name, url, serial }) {
    if (serial !== this.downloaded) Object.assign(document.createElement("a"), { href: url, download: name }).click();
    this.downloaded = serial;
  }
}

export default function (component) {
  const { data, parentElement } = component;
  const server = (parentElement.server ??= new Server());
  const stage = (server.stage ??= new Stage(parentElement, server));
  const [moved, presenting] = [data.epoch !== server.epoch, stage.pressed.present];
  server.component = component;
  offersTreeStyles(parentElement, (style) => component.setTriggerValue("style", style));
  server.receive(data);
  stage.press("present", data.presenting);
  if (moved && !data.run) {
    server.epoch = null; // the server took this new stage for the old one, so ask it for the position
    component.setStateValue("request", { serial: Math.random() });
  } else if (moved) stage.start(data.run, positionOf(data.at));
  else stage.draw();
  if (presenting !== data.presenting) stage.fillWindow();
  if (data.file) server.download(data.file);
  if (data.link !== server.link) writeAddress((server.link = data.link));
  window.boostlabKeeper?.keepPlace(data.place);

  // Streamlit calls this when the stage leaves the page.
  return () => {
    stage.stop();
    clearTimeout(server.timer);
    stage.root.remove();
    delete parentElement.server;
  };
}
