// The stage inside a notebook's frame. widget.js calls `connect`, and carries the messages.

class NotebookServer extends Server {
  constructor(parent, post) {
    super(parent, (request) => post({ request, style: this.style }));
    this.post = post;
    offersTreeStyles(parent, (style) => {
      this.style = style;
      this.send({});
    });
    document.onfullscreenchange = () => {
      this.stage.press("present", !!document.fullscreenElement);
      this.stage.fillWindow();
    };
  }

  take({ reply, file, notice }) {
    if (reply) this.receive(reply);
    if (reply?.run) offerSaving(reply.run.text);
    if (file) Object.assign(document.createElement("a"), { href: file.url, download: file.name }).click();
    if (notice) document.querySelector(".notice").textContent = notice;
  }

  save(format) {
    this.post({ save: { format, at: keyOf(this.stage.position), serial: 0 }, style: this.style });
  }

  present(on) {
    if (on) document.documentElement.requestFullscreen();
    else if (document.fullscreenElement) document.exitFullscreen();
  }
}

// Shift+Enter runs the next cell and Ctrl+S saves, wherever the reader last clicked.
const isForNotebook = ({ key, shiftKey, ctrlKey, metaKey }) => (key === "Enter" && shiftKey) || (key === "s" && (ctrlKey || metaKey));

window.connect = ({ opening, post, passKey }) => {
  onfocus = onblur = ({ type }) => document.body.classList.toggle("has-keys", type === "focus");
  onpointerdown = () => document.querySelector(".notice").replaceChildren();
  const pass = (event) => {
    if (!isForNotebook(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    passKey(event);
  };
  addEventListener("keydown", pass, true);
  const server = new NotebookServer(document.querySelector("main"), post);
  if (opening.run) server.take({ reply: opening });
  else server.send({});
  return (message) => server.take(message);
};
