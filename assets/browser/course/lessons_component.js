// The player on a Streamlit page. It tells the server where the reader is, for Share and for running orders.

const REPORT_MILLISECONDS = 250;

function appHost(parent) {
  return {
    site: `${ROUTES}/course/`,
    present: (on) => parent.component.setTriggerValue("present", { on }),
    openRun: (place) => parent.component.setTriggerValue("open", queryOf(place)),
    report(place) {
      const query = (window.lastLessonQuery = queryOf(place));
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        if (query !== this.reported) this.send({ query: (this.reported = query), opened: window.openedLessonLink ?? null });
      }, REPORT_MILLISECONDS);
    },
    // By the plain route, since a script run that arrives during a change of page makes Streamlit lose its widgets.
    // Only what the route does not take is put to the page.
    async send(report) {
      const address = `${ROUTES}/stage/${parent.component.data.token}`;
      const response = await fetch(address, { method: "POST", body: JSON.stringify(report) }).catch(() => null);
      if (!response?.ok && parent.player?.host === this) parent.component.setStateValue("place", report);
    },
  };
}

export default function (component) {
  const { data, parentElement: parent } = component;
  parent.component = component;
  const player = (parent.player ??= new Player(parent, appHost(parent)));
  // A link is followed once. After that the reader's own moves count, even if they leave the page and come back.
  const isLinked = data.opened && data.opened !== window.openedLessonLink;
  const settings = JSON.stringify([data.language, data.presenting]);
  if (isLinked) [window.openedLessonLink, player.host.reported] = [data.opened, null];
  if (isLinked || settings !== parent.settings) {
    const query = isLinked ? data.query : !player.page && window.lastLessonQuery;
    player.start(data, query ? placeIn(query) : null);
  } else if (player.root.ariaBusy === "false") player.moved();
  parent.settings = settings;

  // Streamlit calls this when the player leaves the page.
  return () => {
    clearTimeout(player.host.timer);
    player.stop();
    delete parent.player;
    delete parent.settings;
  };
}
