// The stage of an offline replay. Every scene is in the file, as gzipped JSON.

const bytes = Uint8Array.from(atob(document.getElementById("run").textContent), (letter) => letter.charCodeAt(0));
const run = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
const nodeAt = (index, node) => run.trees[run.steps[index].tree][node];

const stage = new Stage(document.body, {
  parts: new Map(Object.entries(run.parts)),
  scene: ({ index, selection }) => nodeAt(index, selection.node)?.scene ?? run.steps[index].scene,
  // A click on a node leads to the step that explains it.
  select({ index }, { node }) {
    const found = nodeAt(index, node);
    return found && { index: found.index, selection: found.scene ? { node } : {}, mode: null };
  },
});
stage.start(run, { index: 0, selection: {}, mode: null });
offerSaving(run.text);
