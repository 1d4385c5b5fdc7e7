// The stage on a Streamlit page. The page brings the first scene, and a plain route brings the others, so that
// a step runs no script. xgb_app/views/step/live_stage.py is the other end.

// A link drops this field while a hidden answer is on show, and a new visit hides that answer again.
const withoutAnswers = (link) => link?.replace(/&answers=\w+/, "");

class PageServer extends Server {
  constructor(parent) {
    super(parent, (request) => this.post(request));
    addEventListener("boostlab-address", ({ detail }) => this.checkLink(detail), { signal: this.stage.listening.signal });
    // After a lost connection the server may be a new one, which knows nothing until the page has run.
    const app = document.querySelector("[data-testid=stApp]");
    this.connection = new MutationObserver(() => {
      if (app.dataset.testConnectionState === "CONNECTED") this.component.setTriggerValue("request", { serial: Math.random() });
      else window.boostlabCutOff = this;
    });
    this.connection.observe(app, { attributeFilter: ["data-test-connection-state"] });
  }

  // A new visit begins at the last link that the server knew of. Presses made since then carry over to it.
  receive(reply) {
    const cutOff = reply.run && reply.epoch !== this.epoch && window.boostlabCutOff;
    const { position, answers } = cutOff?.stage ?? {};
    super.receive(reply);
    if (!cutOff) return;
    window.boostlabCutOff = null;
    if (withoutAnswers(cutOff.link) !== withoutAnswers(reply.link) || position.index > this.stage.last) return;
    this.stage.treatAnswers(answers, position);
    this.stage.go(position);
  }

  stop() {
    super.stop();
    this.connection.disconnect();
  }

  // What the route refuses is put to the page, which can word an error, and is always on the right copy.
  async post(request) {
    let reply;
    try {
      const response = await fetch(`${ROUTES}/stage/${this.component.data.token}`, { method: "POST", body: JSON.stringify(request) });
      reply = response.ok && (await response.json());
    } catch {
      this.sent = null; // the network failed, so the same request is due again
      return;
    }
    if (this.stopped || request.epoch !== this.epoch) return;
    if (!reply) this.component.setTriggerValue("request", request);
    else if (reply.epoch) {
      this.receive(reply);
      this.keepPlace(reply);
    }
  }

  keepPlace({ link, place }) {
    writeAddress((this.link = link));
    window.boostlabKeeper?.keepPlace(place);
  }

  // A run of the page writes the link too, and a step may have overtaken it. The server settles which is right.
  checkLink(link) {
    if (link === this.link || !this.stage.position) return;
    this.sent &&= { ...this.sent, at: null };
    this.stage.draw();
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
  const server = (parentElement.server ??= new PageServer(parentElement));
  const { stage } = server;
  const presenting = stage.pressed.present;
  server.component = component;
  offersTreeStyles(parentElement, (style) => component.setTriggerValue("style", style));
  stage.press("present", data.presenting);
  server.receive(data);
  if (presenting !== data.presenting) stage.fillWindow();
  if (data.file) server.download(data.file);
  if (!data.run || data.at === keyOf(stage.position)) server.keepPlace(data);

  // Streamlit calls this when the stage leaves the page.
  return () => {
    server.stop();
    delete parentElement.server;
  };
}
