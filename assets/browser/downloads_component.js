// Fetches each file that the server has made for this visitor, once.

export default function ({ data: tokens }) {
  const started = (window.startedDownloads ??= new Set());
  for (const token of tokens.filter((each) => !started.has(each))) {
    started.add(token);
    Object.assign(document.createElement("a"), { href: `${ROUTES}/files/${token}`, download: "" }).click();
  }
}
